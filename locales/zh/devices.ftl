### Model-translated from English.

pair-heading = 智能体问，你来定。
pair-instruction = 要配对此浏览器，请在装有 Sayso 的机器上运行以下命令，然后打开它给出的链接或输入配对码。
pair-code = 配对码
pair-device-name = 此设备的名称
pair-submit = 配对
pair-working = 正在配对…
pair-revoked = 此浏览器已不再配对。
pair-browser = 浏览器
pair-browser-on = { $system } 上的 { $browser }

## Devices

devices-intro = 这些设备都能查看并答复所有请求。
devices-terminal = 终端
devices-current = 此设备
devices-paired = { $when }配对
devices-seen = 上次在线：{ $when }
devices-revoke = 移除
devices-revoke-named = 移除 { $name }
devices-confirm = 确认移除
devices-invite = 配对其他设备
devices-invitation = 在另一台设备上打开此链接，或在那里输入配对码。仅可使用一次。

## Notifications

push-title = 通知
push-welcome = 配对成功。接下来确保 Sayso 能通知到你。
push-off = 有请求等待时收到通知，即使没有打开 Sayso。
push-on = 有请求等待时，此设备会收到通知。
push-turn-on = 开启通知
push-turn-off = 关闭
push-test = 发送测试
push-test-sent = 测试通知已发出，收到了吗？
push-arrived = 收到了
push-missing = 没收到
push-missing-advice = 请检查专注模式或勿扰模式，并确认系统允许此应用或浏览器发送通知。
push-ready = 一切就绪。可以用练习请求试试如何答复，不会运行任何东西。
push-practice = 试试练习请求
push-done = 以后再说
push-dismissed = 未获得通知权限。
push-refused = 此浏览器无法订阅：{ $why }
push-obstacle-insecure = 通知需要 HTTPS 地址。运行“sayso pair --help”查看获取方法。
push-obstacle-install = iPhone 和 iPad 只为主屏幕上的应用发送通知。请把 Sayso 添加到主屏幕，然后重新配对。
push-obstacle-unsupported = 此浏览器无法接收通知。可以改用 Telegram：运行“sayso pair --telegram”。
push-obstacle-blocked = Sayso 的通知已被屏蔽。请在浏览器或系统设置中允许。
push-device-on = 通知已开启
push-device-off = 通知已关闭
push-device-sent = 上次通知：{ $when }
push-device-failed = 上一条通知发送失败（{ $when }）。{ $why }
push-install-heading = 把 Sayso 添加到主屏幕
push-install-why = 只有这样才能给你发送通知。
push-install-share = 在 Safari 的工具栏或菜单中轻点“共享”。
push-install-add = 轻点“添加到主屏幕”。
push-install-open = 从主屏幕打开 Sayso。
push-install-code = 如果要求输入配对码，请输入这个。五分钟内有效。
push-install-skip = 在此浏览器中使用，不接收通知
