### The app's frame and screens.

cancel = Cancel
unreachable = Sayso did not answer.
unexpected = Sayso could not be reached (HTTP { $status }).
unseen = An invisible or direction-changing character
just-now = just now
under-a-minute = under a minute

## Frame

screens-label = Screens
screens-pending = Pending
screens-sessions = Sessions
screens-history = History
screens-devices = Devices
screens-more = More
screens-reload = Reload
link-live = Live
link-connecting = Connecting
link-offline = Offline
mode-strict = Strict mode
mode-safe = Safe mode
mode-normal = Normal mode
mode-open = Open mode
risk-read = Read
risk-routine = Routine
risk-sensitive = Sensitive
risk-critical = Critical
banner-offline = Offline. Reconnecting…
banner-offline-detail = No answer can be sent or saved for later, and what you see may be out of date.
banner-policy = The policy has a problem

## Pending

pending-waiting =
    { $count ->
        [one] { $count } request waiting
       *[other] { $count } requests waiting
    }
pending-empty = Nothing is waiting
pending-empty-detail = When an agent needs your say-so, it appears here.
pending-unknown = Looking for Sayso
pending-unknown-detail = Requests appear as soon as the connection is up.
pending-recent = Recently settled
pending-more = Show more ({ $count } left)

## The steps of a request

state-pending = Waiting
state-approved = Approved
state-denied = Denied
state-expired = Expired
state-withdrawn = Withdrawn
state-answered-at-terminal = Answered at the terminal
delivered = Delivered
result-ran = Ran
result-failed = Failed
result-held-back = Held back

## Sessions

sessions-activity-waiting = Waiting for you
sessions-activity-working = Working
sessions-activity-finished = Finished
sessions-activity-ended = Ended
sessions-empty = No sessions yet
sessions-empty-detail = An agent appears here with its first message or call.
sessions-calls =
    { $count ->
        [one] { $count } call
       *[other] { $count } calls
    }
sessions-started = started { $when }
sessions-active = active { $when }
sessions-rules =
    { $count ->
        [0] no rules
        [one] { $count } rule
       *[other] { $count } rules
    }
sessions-outcome-allow = Allow
sessions-outcome-ask = Ask
sessions-outcome-deny = Deny
sessions-answer = Answer

## History

history-outcome-allow = Passed
history-outcome-ask = Asked
history-outcome-deny = Blocked
history-empty = No calls yet
history-empty-detail = Every call that an agent makes is listed here, asked or not.
history-older = Show older
history-search = Search commands, paths and tools
history-any-outcome = Any outcome
history-any-risk = Any risk
history-one-session = One session
history-all-sessions = Show all sessions
history-no-match = Nothing matches
history-no-match-detail = Try other words, or fewer filters.
history-proposed = Proposed
history-why = Why
history-rule = Rule
history-risk = Risk
history-standing = Outcome
history-message = Message
history-session = Session
history-time = Time

## Keyboard shortcuts

shortcuts-heading = Keyboard shortcuts
shortcuts-close = Close
shortcuts-on = Use these shortcuts
shortcuts-note = Answers go to the selected card, and only once it has stood still for a moment.
shortcuts-select = Select the next or previous card
shortcuts-approve-critical = Approve a critical action
shortcuts-expand = Expand or collapse
shortcuts-cancel = Cancel, or select no card
shortcuts-screen = Go to a screen
shortcuts-search = Search the history
shortcuts-list = Show this list
