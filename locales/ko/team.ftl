team-barred-role = 현재 역할로는 이 요청을 볼 수만 있고 결정할 수는 없습니다.
team-barred-own-request = 본인의 에이전트가 요청했으므로 다른 사람이 승인해야 합니다.
team-barred-not-named = 규칙에 다른 승인자가 지정되어 있습니다.
team-barred-already-approved = 이미 승인했습니다. 다른 승인자를 기다리는 중입니다.
team-lacks-admin = 스페이스 관리자만 할 수 있습니다.
team-lacks-approver = 스페이스 승인자만 할 수 있습니다.
team-ask-admins = { $admins } 님에게 문의하세요.
team-ask-operator = 관리자가 없으므로 Sayso 운영자에게 문의하세요.
