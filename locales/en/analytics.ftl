screens-analytics = Analytics
analytics-period = Period
analytics-period-day = 24 hours
analytics-period-week = 7 days
analytics-period-month = 30 days
analytics-period-year = Year
analytics-period-all = All
analytics-projects = Projects
analytics-agents = Agents
analytics-any-project = All projects
analytics-any-agent = All agents
analytics-no-project = No project
analytics-empty = No calls in this period
analytics-empty-detail = Choose a longer one, or put an agent to work.
analytics-calls = Calls
analytics-asked = Asked you
analytics-waited = Agents waited
analytics-over-time = Over time
analytics-stopped = Stopped
analytics-fate-passed = Passed
analytics-fate-approved = Approved
analytics-fate-denied = Denied
analytics-fate-expired = Expired
analytics-fate-blocked = Blocked
analytics-fate-unanswered = No answer
analytics-as-table = Show as a table
analytics-most-approved = Most often approved
analytics-most-denied = Most often denied
analytics-none = Nothing in this period.
analytics-trips = Round trip
analytics-trips-note = The median, from a call to its answer.
analytics-prompt-note = An answer at the agent’s prompt shows only once the call has run.
analytics-channel-browser = Browser
analytics-channel-terminal = Terminal
analytics-channel-telegram = Telegram
analytics-channel-prompt = Agent’s prompt
analytics-answers =
    { $count ->
        [one] { $count } answer
       *[other] { $count } answers
    }
analytics-person = Person { $time }
analytics-system = System { $time }
analytics-share = { $asked } asked · waited { $time }
analytics-idle = Rules that did not match
analytics-idle-note = A rule counts as matched even where something else decided the call.
analytics-no-idle = Every rule matched a call.
analytics-rule-allow = Allow
analytics-rule-ask = Ask
analytics-rule-deny = Deny
analytics-never = No match on record
analytics-last = Last matched on { $date }
analytics-since = The figures cover calls since { $date }.
analytics-keeps-all = The record keeps every call.
analytics-keeps =
    { $count ->
        [one] The record keeps calls for { $count } day.
       *[other] The record keeps calls for { $count } days.
    }
analytics-partial = Older calls are still being counted.
analytics-export = Export all calls
analytics-export-matching = Export matching calls
analytics-exporting = Exporting…
analytics-export-broken = The export broke off, so nothing was saved.
