### Scopes, batches, session controls, away and pause.

## What each scope lets through

trust-scope-once = Once
trust-scope-batch = A batch
trust-scope-kind = This kind
trust-scope-task = This task
trust-scope-time = For a time
trust-scope-project = Always, here
trust-scope-everywhere = Always, anywhere
trust-ends-once = Only this call runs. The next one asks again.
trust-ends-batch = Each call passes once, and only exactly as shown.
trust-ends-kind = Anything else still asks. It ends with the agent's turn, a new prompt, or after an hour.
trust-ends-task = Critical steps still ask, as do other remote changes and tools. It ends with the agent's turn, a new prompt, or after an hour.
trust-ends-time = Critical steps still ask. It holds in this session, across prompts, until its time is up.
trust-ends-project = Saves this to your policy. What it matches then passes in this project, until you remove it.
trust-ends-everywhere = Saves this to your policy. What it matches then passes in every project, until you remove it.
trust-lets-through = Passes without asking
trust-local = Steps on this machine, including unknown programs and scripts, installs, changes outside the project and reading web pages
trust-effect-write = Changing files outside the project
trust-effect-run = Running inline scripts and code from outside the project
trust-effect-git = Skipping the repository's checks
trust-effect-install = Installing new dependencies
trust-effect-network = Reading web pages, and calling servers on this machine
trust-effect-system = Ending processes and changing this machine's settings
trust-effect-unknown = Running unknown programs and scripts
trust-kind-program = Running { $name }, with any arguments
trust-kind-tool = Calling the tool { $name }, with any arguments
trust-kind-read = Reading { $name }
trust-kind-change = Changing { $name }
trust-kind-critical = { $step } (critical)
trust-kind-site = Fetching from { $name }
trust-kind-remote = Running “{ $name }” again in { $folder }
trust-kind-sandbox = Running outside the agent's sandbox

## Choosing a scope

trust-open-task = Trust this task…
trust-open = Other ways to approve…
trust-how-far = Approve for
trust-how-long = How long
trust-approve-once = Approve once
trust-approve-kind = Approve this kind
trust-approve-task = Approve task
trust-approve-for = Approve for { $length }
trust-approve-always = Save and approve
trust-hold-task = Hold to approve task
trust-held-denial = You denied this earlier
trust-held-denial-detail = The agent is reaching for the same target again, perhaps by another route.

## Batches

trust-siblings = { $count } calls in the same reply
trust-siblings-review = Review { $count } more
trust-sibling-own = The call above
trust-sibling-runs = Included
trust-sibling-left-out = Left out: it will be denied
trust-sibling-asks = Will ask by itself
trust-sibling-open = Open it to include it
trust-approve-several = Approve { $count }
trust-deny-several = Deny { $count }
trust-select = Select
trust-select-all = Select all
trust-select-one = Include
trust-select-deny-only = Only in a denial. Approve it by itself.
trust-selected = { $count } selected
trust-siblings-changed = The calls that follow have changed. Look again, then answer.

## Sessions

trust-all-sessions = All sessions
trust-why-policy = From your policy
trust-why-typed = Typed as /{ $mode }
trust-why-chosen = Chosen on a device
trust-why-all = Chosen for all sessions
trust-why-project = The project's policy is tighter
trust-mode-strict = Approve everything by hand.
trust-mode-safe = Only reads pass, and what your allow rules name.
trust-mode-normal = Reads and routine work pass.
trust-mode-open = Everything passes, except what is critical or stopped by a rule.
trust-mode = Mode
trust-set-mode = Set mode
trust-until-ended = Until I end it
trust-end-mode = End
trust-grant = Grant
trust-start-grant = Start grant
trust-grant-for-all = Critical steps still ask. Each session that is open now gets its own grant.
trust-grants-suspended = Grants do nothing in this mode.
trust-revoke = Revoke
trust-revoke-all = Revoke all grants
trust-scoped = { $state }: { $scope }
trust-granted = Granted: { $scope }

## Away and pause

trust-away = Away
trust-go-away = Set me away
trust-away-on = You are away
trust-away-detail = What would ask is denied at once, and agents go on with other work. You get a digest on your return.
trust-back = I'm back
trust-pause = Pause
trust-start-pause = Pause Sayso
trust-pause-on = Sayso is paused
trust-pause-detail = The agents' own prompts decide. Deny rules still hold. Sayso still asks for an agent with no prompts, and for a session set to safe or strict.
trust-resume = Resume
trust-digest = While you were away
trust-digest-passed = { $count } passed
trust-digest-denied =
    { $count ->
        [one] { $count } needed you and was denied
       *[other] { $count } needed you and were denied
    }
trust-digest-blocked = { $count } blocked
trust-digest-nothing = Nothing needed you.
trust-digest-times = { $count }×
trust-digest-more = and { $count } more
trust-digest-read = Got it
trust-away-over = Your time away is over
trust-away-usage = Say how long, up to 30 days, such as /away 8h.
trust-not-shown = Not shown here, so each will ask by itself: { $count }
trust-tap-to-leave-out = Tap a number to leave that call out. It will be denied.
trust-away-end = /back ends it.
trust-minutes = { $count } min
trust-not-away = You were not away.

## Shortcuts

trust-key-scopes = Approve for the task, or choose a scope
trust-key-siblings = Review the calls that follow
trust-key-select = Select a card, to answer several
