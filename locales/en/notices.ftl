### What pushes, desktop notifications, webhooks and Telegram say.

notice-test-title = Sayso can reach you
notice-test-body = Requests from your agents will arrive like this.
notice-ready = Ready for you
notice-many = { $count } requests wait for you
notice-finished = { $who } has finished.
notice-heading = { $kind }: { $who }
notice-who = { $agent } in { $folder }
notice-question = Question
notice-critical = Critical
notice-approval = Approval needed
notice-see-app = Open Sayso to see it.

## Telegram

telegram-paired = Paired. Requests will arrive here, starting with a practice one.
telegram-help = To deny a request with a message, reply to it while it waits.
telegram-not-paired = You are not paired with this Sayso.
telegram-more-title = More requests wait: { $count }
telegram-more-body = They follow as you answer these.
telegram-answer-at = Answer it in the app: { $link }
telegram-too-long = This is too long to show whole, so approve it in the app: { $link }
telegram-masked = A secret in this is masked, so approve it in the app: { $link }
telegram-reply-to-deny = Reply to deny with a message.
telegram-confirm = This is critical. Approve it?
telegram-back = Back
telegram-approved = Approved.
telegram-denied = Denied.
telegram-answer-in-app = Answer this one in the app.
telegram-approve-in-app = Approve this one in the app.
