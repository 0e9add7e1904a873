team-barred-role = 你的角色可以查看此请求，但不能作出决定。
team-barred-own-request = 这是你自己的智能体发起的请求，必须由其他人批准。
team-barred-not-named = 规则指定了其他审批人。
team-barred-already-approved = 你已批准，正在等待其他审批人。
team-lacks-admin = 只有空间管理员可以执行此操作。
team-lacks-approver = 只有空间审批人可以执行此操作。
team-ask-admins = 请联系 { $admins }。
team-ask-operator = 该空间没有管理员，请联系 Sayso 的运维人员。
