### Model-translated from English.

action-shell = 运行命令
action-read = 读取文件
action-list = 列出文件
action-search = 搜索文件
action-write = 写入文件
action-edit = 编辑文件
action-fetch = 访问网址
action-web-search = 搜索网页
action-mcp = 调用 MCP 工具
action-bookkeeping = 使用工具
action-question = 向你提问
action-other = 使用工具

## The call

card-why = 拦下的原因
card-rule = 规则：{ $name }
card-time-left = 剩余时间
card-folder = 文件夹
card-pattern = 匹配模式
card-glob = 文件
card-shows = 显示
card-matching-lines = 匹配的行
card-names-only = 文件名或数量
card-server = 服务器
card-tool = 工具
card-sandbox = 沙箱
card-unsandboxed = 请求在沙箱外运行
card-argument = 参数：{ $name }
card-content = 内容
card-old = 原内容
card-new = 替换为
card-nothing = （空）
card-lines = { $count } 行
card-expand = 全部展开
card-collapse = 收起
card-folded = 显示其余 { $count } 个字符
card-holds-unseen = 折叠的部分含有不可见字符。
card-as-sent = 显示原始调用
card-hide-as-sent = 隐藏原始调用
diff-changes = 改动
diff-new-file = 新文件
diff-unended = 文件末尾没有换行符
diff-hunk = 第 { $line } 行

## What it will do

preview-heading = 将会发生什么
preview-awaited = 正在推算将会发生什么…
preview-partial = Sayso 未能全部推算出来，实际影响可能不止这些。
preview-unknown = Sayso 未能推算出来。
preview-deletes =
    { $count ->
        [0] 没有可删除的文件
       *[other] 删除 { $count } 个文件
    }
preview-unrestorable = 有 { $count } 个文件无法用 Git 恢复
preview-restorable = 所列内容可以用 Git 恢复
preview-discards = 丢弃 { $count } 个文件中未提交的改动
preview-drops = 丢弃 { $count } 个提交
preview-discards-nothing = 没有可丢弃的内容
preview-sends =
    { $count ->
        [0] 没有要推送到 { $to } 的提交
       *[other] 向 { $to } 推送 { $count } 个提交
    }
preview-overwrites = 覆盖远端的 { $count } 个提交
preview-last-fetch = 以上次 fetch 为准
preview-runs = 运行 { $name }
preview-script = 脚本
preview-cut = 仅显示开头部分。
preview-more = 另有 { $count } 项

## Where it comes from

context-prompt = 你
context-said = 智能体
context-branch = 分支
context-tmux = tmux { $pane }
context-age = 已运行 { $length }
context-approved = 已批准 { $count } 次
context-at-terminal = 终端里也在询问

## Answers

answer-approve = 批准
answer-hold = 长按批准
answer-confirm = 确认批准
answer-deny = 拒绝
answer-with-message = 拒绝并留言
answer-message = 希望智能体改做什么？
answer-send = 拒绝并发送
answer-recent = 用最近的留言拒绝
answer-unconfirmed = Sayso 没有确认你的答复。如果这张卡片还在，请再答复一次。
answer-too-late = 你的答复来晚了。
answer-dismiss = 好
edit-start = 编辑命令
edit-command = 改为运行的命令
edit-check = 检查
edit-done = 已编辑
edit-instead = 你编辑的命令将取代
edit-undo = 撤销
edit-harmless = 这条命令无需询问即可放行。
edit-approve = 批准修改

## Questions and plans

question-choices-title = 回答问题
question-choices-badge = 问题
question-plan-title = 审阅计划
question-plan-badge = 计划
question-several = 可多选
question-own = 或者自己填写
question-own-too = 其他补充
question-send = 发送回答
question-decline = 拒绝
question-approve-plan = 批准计划
question-source = 显示源文本
question-formatted = 显示排版效果
