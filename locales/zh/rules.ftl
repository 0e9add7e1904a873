### The Rules screen: suggestions, the builder and versions.

screens-rules = 规则
problem-conflict = 策略在此期间已被更改，因此未保存任何内容。

## The list

rules-new = 新建规则
rules-yours = 你的规则（{ $count }）
rules-order = 拒绝优先于询问，询问优先于允许。顺序无关紧要。
rules-empty = 还没有规则
rules-empty-detail = 目前由模式决定。随着你答复请求，这里会出现规则建议。
rules-search = 搜索
rules-saved = 已保存，从下一次调用起生效。
rules-draft = 尚未保存
rules-continue = 继续编辑
rules-broken = 在修复文件或恢复某个版本之前，无法在此更改规则。
rules-mode-strict = 严格
rules-mode-safe = 安全
rules-mode-normal = 普通
rules-mode-open = 开放
rules-mode-follows = 不单独设置
rules-mode-save = 更改模式

## Suggestions

rules-suggestions = 根据你的答复给出的建议
rules-approved = 已批准 { $count } 次，从未拒绝
rules-denied = 已拒绝 { $count } 次，从未批准
rules-spares = 本可减少 { $count } 次询问
rules-accept = 采纳
rules-adjust = 调整
rules-dismiss = 忽略
rules-accepted = 已加入你的规则
rules-dismissed = 不会再建议
rules-undo = 撤销

## A rule as a sentence

rules-sentence = 当{ $conditions }时，{ $verb }。
rules-sentence-except = 当{ $conditions }时，{ $verb }；但{ $exceptions }时除外。
rules-sentence-up-to = 最高适用于{ $risk }风险。
rules-verb-allow = 允许调用
rules-verb-ask = 先询问
rules-verb-deny = 拒绝调用
rules-and = { $first }且{ $second }
rules-or = { $first }，或{ $second }
rules-either = { $first }或{ $second }
rules-not = 不满足（{ $conditions }）
rules-brackets = （{ $conditions }）
rules-if-command = 命令以{ $values }开头
rules-if-directory = 操作位于{ $values }内
rules-if-tool = 工具是{ $values }
rules-if-server = 服务器是{ $values }
rules-if-effect = 效果是{ $values }
rules-if-project = 项目位于{ $values }内
rules-if-agent = 智能体是{ $values }
rules-if-tool_type = 工具类型是{ $values }
rules-if-target = 目标是{ $values }
rules-if-risk-at-most = 风险不高于{ $values }
rules-if-risk-at-least = 风险不低于{ $values }
rules-if-eq = { $name }等于{ $values }
rules-if-contains = { $name }包含{ $values }
rules-if-glob = { $name }匹配{ $values }
rules-if-regex = { $name }匹配正则{ $values }
rules-if-lt = { $name }小于{ $values }
rules-if-le = { $name }不大于{ $values }
rules-if-gt = { $name }大于{ $values }
rules-if-ge = { $name }不小于{ $values }
rules-if-exists = 提供了{ $name }
rules-if-missing = 未提供{ $name }

## The builder

rules-edit = 编辑规则
rules-back = 返回规则列表
rules-discard = 放弃
rules-conditions = 当以下全部成立时
rules-vacancy = 把条件拖到这里
rules-palette = 点按添加，或拖到所需位置
rules-group-kind = 分组类型
rules-move = 移动 { $name }
rules-move-up = 上移
rules-move-down = 下移
rules-moving-help = 用上下方向键移动，可移入或移出分组。
rules-moved = 现位于“{ $group }”的第 { $position } 位
rules-take-out = 移除 { $name }
rules-rivals = 一次调用很难同时满足两个同类条件。
rules-rivals-mend = 满足其一即可
rules-suspended = 当前为严格模式，允许规则暂不生效。
rules-details = 名称、备注和范围
rules-name = 名称
rules-why = 给你和智能体看的备注
rules-up-to = 允许的最高风险
rules-save = 保存规则
rules-remove = 删除此规则
rules-remove-confirm = 删除
rules-lack-condition = 添加条件后即可查看会有什么变化。
rules-lack-filling = 有一个分组是空的。请填入条件或将其移除。
rules-lack-conflict = 请先在上方选择如何处理你的草稿。
rules-conflict-changed = 此规则已在别处被更改，现在是：
rules-conflict-gone = 此规则已在别处被更改或删除。
rules-conflict-kept = 你的草稿仍保留在下方。
rules-conflict-replace = 替换它
rules-conflict-add = 另作新规则

## Kinds of conditions

rules-kind-any = 任一成立
rules-kind-all = 全部成立
rules-kind-not = 均不成立
rules-kind-command = 命令
rules-kind-directory = 文件夹
rules-kind-tool = 工具
rules-kind-server = 服务器
rules-kind-effect = 效果
rules-kind-risk = 风险
rules-kind-argument = 参数
rules-kind-project = 项目
rules-kind-agent = 智能体
rules-kind-tool_type = 工具类型
rules-kind-target = 目标
rules-hint-command = 命令开头的几个词，后面可以跟任何内容。
rules-hint-directory = 一个文件夹及其全部内容，或单个文件。相对路径从项目算起。
rules-hint-tool = 智能体或 MCP 服务器对工具的称呼。* 代表任意文本。
rules-hint-server = MCP 服务器的名称。* 代表任意文本。
rules-hint-effect = 调用所做的事，与使用哪个工具无关。
rules-hint-risk = 允许时指不高于此风险；询问或拒绝时指不低于此风险。
rules-hint-argument = 调用输入中的某个值。50 是数字，"50" 是文本。
rules-hint-project = 会话所在的项目，或包含它的文件夹。
rules-hint-agent = 发起调用的智能体。
rules-hint-tool_type = 对所有智能体都相同。
rules-hint-target = 效果旁显示的地址、选项或名称，例如 https://docs.rs/*
rules-type = 搜索或自行输入
rules-done =
    { $count ->
        [0] 完成
        [1] 完成
       *[other] 完成（{ $count }）
    }
rules-effect-read = 读取
rules-effect-write = 写入
rules-effect-delete = 删除
rules-effect-run = 运行代码
rules-effect-git = git 更改
rules-effect-install = 安装
rules-effect-network = 使用网络
rules-effect-remote = 远程更改
rules-effect-secret = 访问机密
rules-effect-system = 系统更改
rules-effect-unknown = 未知
rules-tool_type-shell = Shell
rules-tool_type-read = 读取文件
rules-tool_type-write = 写入文件
rules-tool_type-fetch = 获取网址
rules-tool_type-web-search = 网页搜索
rules-tool_type-mcp = MCP
rules-tool_type-bookkeeping = 内部事务
rules-tool_type-other = 其他
rules-argument-path = 参数路径
rules-argument-test = 判断方式
rules-argument-value = 值
rules-argument-more = 添加判断
rules-argument-fewer = 移除此判断
rules-test-eq = 等于
rules-test-contains = 包含
rules-test-glob = 匹配通配符
rules-test-regex = 匹配正则
rules-test-lt = 小于
rules-test-le = 不大于
rules-test-gt = 大于
rules-test-ge = 不小于
rules-test-exists = 已提供
rules-test-missing = 未提供

## Trials

rules-try = 试一次调用
rules-try-type = 调用类型
rules-try-hint = 只做判定，不会执行。
rules-try-mcp = 依次写出服务器、工具，以及 JSON 格式的参数（如有）。
rules-try-in = 在 { $path } 中
rules-verdict-allow = 放行
rules-verdict-ask = 询问
rules-verdict-deny = 拒绝
rules-impact = 哪些结果会不同
rules-impact-busy = 正在重新判定过去的调用…
rules-impact-no-calls = 还没有可供比较的调用。
rules-impact-none = 判定没有变化
rules-impact-looser = { $count } 次放宽
rules-impact-tighter = { $count } 次收紧
rules-impact-looked = 已查看最近 { $count } 次调用。
rules-impact-unjudged = 其中 { $count } 次无法重新判定
rules-impact-unjudged-why = 记录不保存机密和过长的参数，文件此后也可能已有变化。

## Versions

rules-versions = 版本
rules-versions-detail = 查看更改并恢复
rules-version = 版本 { $number }
rules-in-file = 在文件中
rules-in-force = 生效中
rules-did-not-load = 无法加载
rules-restore = 恢复此版本
rules-restore-title = 恢复版本 { $number }
rules-restore-changes = 将发生的更改
rules-restore-hint = 当前策略仍会保留为一个版本。
rules-restore-confirm = 恢复
