team-barred-role = Your role lets you see this request, but not decide it.
team-barred-own-request = Your own agent asked, so someone else must approve.
team-barred-not-named = The rule names other approvers.
team-barred-already-approved = You have approved. It waits for the others.
team-lacks-admin = Only an admin of the space can do this.
team-lacks-approver = Only an approver of the space can do this.
team-ask-admins = Ask { $admins }.
team-ask-operator = It has no admin, so ask whoever runs the desk.
