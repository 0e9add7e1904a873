team-barred-role = Your role lets you see this request, but not decide it.
team-barred-own-request = Your own agent asked, so someone else must approve.
team-barred-not-named = The rule names other approvers.
team-barred-already-approved = You have approved. It waits for the others.
team-lacks-admin = Only an admin of the space can do this.
team-lacks-approver = Only an approver of the space can do this.
team-ask-admins = Ask { $admins }.
team-ask-operator = It has no admin, so ask whoever runs the desk.
team-needs-passkey = This takes a passkey, so do it in the app.
screens-space = Space
team-machine = Machine
team-owner = Owner
team-read-only-admin = You can look, but only an admin can change this.
team-read-only-approver = Only an approver can steer this session.
team-waiting = Waiting
team-why-policy = From the policy
team-own-machines = Sessions on your machines
team-devices-intro = Each of these acts as you, { $member }, in every space that you are in.
team-pair-instruction = Open the link of your invitation, or type its code. If you are a member already, get a code under Devices on a device of yours.
team-pair-wrong-code = That code is wrong, used or expired. Ask an admin for a new invitation.
team-removed = You no longer have access: you were removed from the team, or this device was revoked.

## A request

team-quorum = { $given } of { $needed } approved
team-approved-by = Approved by { $names }
team-awaited = Waiting for { $names }
team-not-from = Any approver but { $owner }
team-takes-passkey = Approving takes your passkey.
team-standing-approved = Approved by { $member } on { $device }{ $reach }.
team-standing-edited = Edited and approved by { $member } on { $device }{ $reach }.
team-standing-denied = Denied by { $member } on { $device }.

## Passkeys

team-passkeys = Passkeys
team-passkeys-intro = A space can ask for one before a critical approval or a looser policy. Adding another, or removing one, takes one that you have.
team-passkey-add = Add a passkey
team-passkey-added = Added { $when }
team-passkey-used = Used { $when }
team-passkey-removal = It will confirm nothing here again.
team-passkey-missing = This takes a passkey, and you have none. Add one under Devices.
team-passkey-cancelled = No passkey was given, so nothing has changed.
team-passkey-known = This device has a passkey of yours already.
team-passkey-unsupported = This browser cannot use passkeys here.
team-passkey-needs-name = Passkeys need a host name. Open Sayso by its name or as localhost, not by an IP address.
team-passkey-critical = Passkey for critical approvals
team-passkey-critical-detail = Denying never takes one.
team-passkey-looser = Passkey for anything looser
team-passkey-looser-detail = Rules, modes, settings, roles, invitations, timed grants and pauses.
team-passkey-first = First add a passkey of your own

## The Space screen

team-approvals = Approvals
team-approvals-on = Calls in this space are judged, and risky ones wait for a person.
team-approvals-off = Off: calls are left to the agents’ own prompts.
team-turn-off = Turn approvals off
team-turn-off-detail = On every machine, this space’s calls will be left to the agents’ own prompts.
team-floor = Loosest mode for a session
team-floor-detail = Approvers can loosen a session up to this. A pause takes Open.
team-rules-detail = { $count ->
    [0] None yet. They hold on every machine at once.
    [one] One rule, in force on every machine
   *[other] { $count } rules, in force on every machine
}
team-members = Members
team-you = You
team-role = Role
team-role-of = Role of { $name }
team-role-viewer = Viewer
team-role-approver = Approver
team-role-admin = Admin
team-can-viewer = Sees requests and history, with secrets masked.
team-can-approver = Also answers requests and steers sessions.
team-can-admin = Also changes rules, settings and members.
team-remove-named = Remove { $name }
team-remove-confirm = Yes, remove
team-member-removal = They lose this space at once. If it is their last, their devices and passkeys go too.
team-invite-member = Invite a member
team-invite = Invite
team-name = Name
team-name-taken = { $name } is a member of this desk already. Add that person, or choose another name.
team-add-known = Add that person
team-invitation-member = Send one of these to { $name }, and to nobody else. The invitation works once, within a day.
team-invitation-gate = Run this on { $name }. It works once, within a day.
team-link = Link
team-code = Code
team-for-terminal = For a terminal
team-command = Command
team-copy = Copy
team-copied = Copied
team-done = Done
team-member-devices = Members’ devices
team-device-removal = It is cut off at once, in every space. Its member stays.
team-gates = Machines
team-no-gates = No machine has joined this space. One that joins can ask, and never decide.
team-invite-gate = Add a machine
team-machine-name = Name of the machine
team-no-owner = Nobody
team-owner-detail = Its agents’ requests count as this member’s own.
team-linked = Linked
team-not-linked = Not linked
team-gate-removal = Its link is cut, and its waiting requests are withdrawn.
team-assignments = What belongs here
team-assignments-detail = Their calls fall in this space on every machine. Other calls fall in the machine’s own space.
team-assigned-projects = Projects
team-assigned-servers = MCP servers
team-assign-projects = Folder name or full path
team-assign-servers = Server name
team-add = Add
team-none = None
team-stewards-only = Changing these also takes an admin of the space “default”.
team-new-space = New space
team-new-space-detail = It has its own rules, members and history, and you are its admin. Name it with a–z, 0–9, hyphens, dots and underscores.
team-make-space = Make the space

## History

team-calls = Calls
team-changes = Changes
team-approvers = Approvers
team-policy = Policy
team-by-operator = On the desk’s command line
team-is-on = { $name }: on
team-is-off = { $name }: off
team-change-created = The space was made
team-change-policy = The policy became version { $version }
team-change-settings = The settings changed
team-change-assigned = The projects and servers changed
team-change-invited = { $name } was invited
team-change-role = { $name } was given the role { $role }
team-change-member-removed = { $name } was removed
team-change-gate-joined = The machine { $name } joined, for { $owner }
team-change-gate-removed = The machine { $name } was removed
team-change-device-paired = { $member } paired a device
team-change-device-revoked = { $member } revoked a device
team-change-passkey-added = { $member } added a passkey
team-change-passkey-removed = { $member } removed a passkey

## The rule builder

team-who-approves = Who approves
team-any-approver = Any approver, unless you choose some
team-only-these = Only those chosen
team-how-many = Approvals needed
team-too-few = The space has too few such approvers, so nothing could be approved yet.
team-not-own = Not the person whose agent asked
team-with-passkey = Each with a passkey
team-sentence-count = { $count ->
    [one] One approver must approve.
   *[other] { $count } approvers must approve.
}
team-sentence-named = { $names } must approve.
team-sentence-some = { $count } of { $names } must approve.
team-sentence-not-own = Nobody may approve their own agent’s call.
team-sentence-passkey = Each approval takes a passkey.
