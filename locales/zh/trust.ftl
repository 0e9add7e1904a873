### Model-translated from English.

## What each scope lets through

trust-scope-once = 仅此一次
trust-scope-batch = 批量
trust-scope-kind = 此类操作
trust-scope-task = 整个任务
trust-scope-time = 一段时间
trust-scope-project = 始终，此项目
trust-scope-everywhere = 始终，所有位置
trust-ends-once = 只运行这一次调用，下一次仍会询问。
trust-ends-batch = 每个调用只放行一次，且必须与显示的完全一致。
trust-ends-kind = 其他操作仍会询问。智能体本轮结束、收到新提示或一小时后即失效。
trust-ends-task = 高危步骤以及其他远程更改和工具仍会询问。智能体本轮结束、收到新提示或一小时后即失效。
trust-ends-time = 高危步骤仍会询问。在本会话中持续有效，不受新提示影响，直到时间用完。
trust-ends-project = 将以下内容保存到你的策略。在你删除之前，此项目中与之匹配的调用都会放行。
trust-ends-everywhere = 将以下内容保存到你的策略。在你删除之前，所有项目中与之匹配的调用都会放行。
trust-lets-through = 无需询问即放行
trust-local = 本机上的步骤，包括未知程序和脚本、安装、项目之外的更改以及读取网页
trust-effect-write = 更改项目之外的文件
trust-effect-run = 运行内联脚本和项目之外的代码
trust-effect-git = 跳过仓库的检查
trust-effect-install = 安装新的依赖
trust-effect-network = 读取网页以及调用本机上的服务器
trust-effect-system = 结束进程以及更改本机设置
trust-effect-unknown = 运行未知程序和脚本
trust-kind-program = 运行 { $name }（参数不限）
trust-kind-tool = 调用工具 { $name }（参数不限）
trust-kind-read = 读取 { $name }
trust-kind-change = 更改 { $name }
trust-kind-critical = { $step }（高危）
trust-kind-site = 从 { $name } 获取内容
trust-kind-remote = 在 { $folder } 中再次运行“{ $name }”
trust-kind-sandbox = 在智能体的沙箱之外运行

## Choosing a scope

trust-open-task = 信任此任务…
trust-open = 其他批准方式…
trust-how-far = 批准范围
trust-how-long = 时长
trust-approve-once = 批准一次
trust-approve-kind = 批准此类操作
trust-approve-task = 批准整个任务
trust-approve-for = 批准 { $length }
trust-approve-always = 保存并批准
trust-hold-task = 长按批准整个任务
trust-held-denial = 你之前已拒绝过
trust-held-denial-detail = 智能体再次尝试触及同一目标，可能换了一种方式。

## Batches

trust-siblings = 同一回复中的 { $count } 个调用
trust-siblings-review = 审阅另外 { $count } 个
trust-sibling-own = 上面的调用
trust-sibling-runs = 已加入
trust-sibling-left-out = 已排除：将被拒绝
trust-sibling-asks = 将单独询问
trust-sibling-open = 打开查看后才能加入
trust-approve-several = 批准 { $count } 个
trust-deny-several = 拒绝 { $count } 个
trust-select = 选择
trust-select-all = 全选
trust-select-one = 加入
trust-select-deny-only = 仅可一并拒绝，批准须单独进行。
trust-selected = 已选 { $count } 个
trust-siblings-changed = 后续调用已有变化，请重新查看后再答复。

## Sessions

trust-all-sessions = 所有会话
trust-why-policy = 来自你的策略
trust-why-typed = 通过 /{ $mode } 设置
trust-why-chosen = 在设备上选择
trust-why-all = 为所有会话选择
trust-why-project = 项目的策略更严格
trust-mode-strict = 所有操作都需手动批准。
trust-mode-safe = 只放行读取操作以及允许规则指定的内容。
trust-mode-normal = 放行读取和常规操作。
trust-mode-open = 除高危操作和被规则拦下的以外，全部放行。
trust-mode = 模式
trust-set-mode = 设置模式
trust-until-ended = 直到我结束
trust-end-mode = 结束
trust-grant = 授权
trust-start-grant = 开始授权
trust-grant-for-all = 高危步骤仍会询问。当前打开的每个会话各获得一份授权。
trust-grants-suspended = 在此模式下授权不起作用。
trust-revoke = 撤销
trust-revoke-all = 撤销所有授权
trust-scoped = { $state }：{ $scope }
trust-granted = 已授权：{ $scope }

## Away and pause

trust-away = 离开
trust-go-away = 设为离开
trust-away-on = 你已设为离开
trust-away-detail = 需要询问的调用会立即被拒绝，智能体继续做其他工作。你回来后会收到一份摘要。
trust-back = 我回来了
trust-pause = 暂停
trust-start-pause = 暂停 Sayso
trust-pause-on = Sayso 已暂停
trust-pause-detail = 由智能体自己的确认提示来决定。拒绝规则仍然有效。对于没有确认提示的智能体以及设为安全或严格的会话，Sayso 仍会询问。
trust-resume = 恢复
trust-digest = 你离开期间
trust-digest-passed = { $count } 个已放行
trust-digest-denied = { $count } 个需要你批准，已被拒绝
trust-digest-blocked = { $count } 个被拦截
trust-digest-nothing = 没有需要你处理的事。
trust-digest-times = { $count } 次
trust-digest-more = 还有 { $count } 个
trust-digest-read = 知道了
trust-away-over = 离开时间已结束
trust-away-usage = 请写明时长（最长 30 天），例如 /away 8h。
trust-not-shown = 未在此显示，将单独询问：{ $count } 个
trust-tap-to-leave-out = 点按编号可排除该调用，它将被拒绝。
trust-away-end = 发送 /back 可结束。
trust-minutes = { $count } 分钟
trust-not-away = 你没有处于离开状态。

## Shortcuts

trust-key-scopes = 批准整个任务或选择范围
trust-key-siblings = 审阅后续调用
trust-key-select = 选择卡片以批量答复
