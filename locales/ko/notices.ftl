### Model-translated from English.

notice-test-title = Sayso의 알림이 도착했습니다
notice-test-body = 에이전트의 요청이 이렇게 도착합니다.
notice-ready = 확인할 차례입니다
notice-many = 요청 { $count }건이 기다리고 있습니다
notice-finished = { $who }: 작업을 마쳤습니다.
notice-heading = { $kind }: { $who }
notice-who = { $folder }의 { $agent }
notice-question = 질문
notice-critical = 위험
notice-approval = 승인 필요
notice-see-app = Sayso를 열어 확인하세요.

## Telegram

telegram-paired = 페어링되었습니다. 요청이 여기로 도착하며, 첫 요청은 연습용입니다.
telegram-help = 메시지와 함께 거부하려면 대기 중인 요청에 답장하세요.
telegram-not-paired = 이 Sayso와 페어링되어 있지 않습니다.
telegram-more-title = 대기 중인 요청이 더 있습니다: { $count }건
telegram-more-body = 지금 요청에 응답하면 이어서 표시됩니다.
telegram-answer-at = 앱에서 답변하세요: { $link }
telegram-too-long = 너무 길어 전부 표시할 수 없으니 앱에서 승인하세요: { $link }
telegram-masked = 비밀 정보가 가려져 있으니 앱에서 승인하세요: { $link }
telegram-reply-to-deny = 답장하면 그 메시지와 함께 거부됩니다.
telegram-confirm = 위험한 작업입니다. 승인할까요?
telegram-back = 뒤로
telegram-approved = 승인했습니다.
telegram-denied = 거부했습니다.
telegram-answer-in-app = 이 요청은 앱에서 답변하세요.
telegram-approve-in-app = 이 요청은 앱에서 승인하세요.
