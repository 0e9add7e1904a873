### Model-translated from English.

notice-test-title = Sayso 可以通知到你
notice-test-body = 智能体的请求会像这样送达。
notice-ready = 等你查看
notice-many = 有 { $count } 个请求等你处理
notice-finished = { $who } 已完成。
notice-heading = { $kind }：{ $who }
notice-who = { $folder } 中的 { $agent }
notice-question = 问题
notice-critical = 高危
notice-approval = 需要批准
notice-see-app = 打开 Sayso 查看。

## Telegram

telegram-paired = 配对成功。请求会发到这里，第一个是练习请求。
telegram-help = 要拒绝请求并留言，请在它等待时回复它。
telegram-not-paired = 你尚未与这个 Sayso 配对。
telegram-more-title = 还有请求在等待：{ $count } 个
telegram-more-body = 答复完这些后会陆续发来。
telegram-answer-at = 请在应用中回答：{ $link }
telegram-too-long = 内容太长，无法完整显示，请在应用中批准：{ $link }
telegram-masked = 其中的机密信息已被遮盖，请在应用中批准：{ $link }
telegram-reply-to-deny = 回复此消息即可拒绝并留言。
telegram-confirm = 这是高危操作。确定批准吗？
telegram-back = 返回
telegram-approved = 已批准。
telegram-denied = 已拒绝。
telegram-answer-in-app = 请在应用中回答这个请求。
telegram-approve-in-app = 请在应用中批准这个请求。
