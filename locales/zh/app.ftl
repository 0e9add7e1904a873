### Model-translated from English.

cancel = 取消
unreachable = Sayso 没有响应。
unexpected = 无法连接到 Sayso（HTTP { $status }）。
unseen = 不可见或改变文字方向的字符
just-now = 刚刚
under-a-minute = 不到 1 分钟

## Frame

screens-label = 页面
screens-pending = 待处理
screens-sessions = 会话
screens-history = 历史
screens-devices = 设备
screens-more = 更多
screens-reload = 重新加载
link-live = 已连接
link-connecting = 连接中
link-offline = 离线
mode-strict = 严格模式
mode-safe = 安全模式
mode-normal = 普通模式
mode-open = 开放模式
risk-read = 只读
risk-routine = 常规
risk-sensitive = 敏感
risk-critical = 高危
banner-offline = 已离线，正在重新连接…
banner-offline-detail = 无法发送答复，也无法留待稍后发送；当前显示的内容可能已过时。
banner-policy = 策略有问题

## Pending

pending-waiting = { $count } 个请求待处理
pending-empty = 没有待处理的请求
pending-empty-detail = 智能体需要你批准时，会显示在这里。
pending-unknown = 正在寻找 Sayso
pending-unknown-detail = 连接成功后即会显示请求。
pending-recent = 最近处理
pending-more = 显示更多（还有 { $count } 个）

## The steps of a request

state-pending = 等待中
state-approved = 已批准
state-denied = 已拒绝
state-expired = 已过期
state-withdrawn = 已撤回
state-answered-at-terminal = 已在终端答复
delivered = 已送达
result-ran = 已运行
result-failed = 失败
result-held-back = 已拦下

## Sessions

sessions-activity-waiting = 等你答复
sessions-activity-working = 工作中
sessions-activity-finished = 已完成
sessions-activity-ended = 已结束
sessions-empty = 还没有会话
sessions-empty-detail = 智能体发出第一条消息或第一次调用后，会显示在这里。
sessions-calls = { $count } 次调用
sessions-started = { $when }开始
sessions-active = { $when }活跃
sessions-rules =
    { $count ->
        [0] 没有规则
       *[other] { $count } 条规则
    }
sessions-outcome-allow = 允许
sessions-outcome-ask = 询问
sessions-outcome-deny = 拒绝
sessions-answer = 答复

## History

history-outcome-allow = 已放行
history-outcome-ask = 已询问
history-outcome-deny = 已阻止
history-empty = 还没有调用
history-empty-detail = 智能体的每次调用都会列在这里，无论是否询问过你。
history-older = 显示更早的记录
history-search = 搜索命令、路径和工具
history-any-outcome = 全部结果
history-any-risk = 全部风险
history-one-session = 单个会话
history-all-sessions = 显示全部会话
history-no-match = 没有匹配项
history-no-match-detail = 换个关键词，或减少筛选条件。
history-proposed = 原提议
history-why = 原因
history-rule = 规则
history-risk = 风险
history-standing = 结果
history-message = 留言
history-session = 会话
history-time = 时间

## Keyboard shortcuts

shortcuts-heading = 键盘快捷键
shortcuts-close = 关闭
shortcuts-on = 启用这些快捷键
shortcuts-note = 答复作用于选中的卡片，且卡片需先静止片刻。
shortcuts-select = 选择下一张或上一张卡片
shortcuts-approve-critical = 批准高危操作
shortcuts-expand = 展开或收起
shortcuts-cancel = 取消，或不选任何卡片
shortcuts-screen = 切换页面
shortcuts-search = 搜索历史
shortcuts-list = 显示此列表
