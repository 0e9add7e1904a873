### The Rules screen: suggestions, the builder and versions.

screens-rules = Rules
problem-conflict = The policy has changed meanwhile, so nothing was saved.

## The list

rules-new = New rule
rules-yours = Your rules ({ $count })
rules-order = Deny beats ask, and ask beats allow. Order never matters.
rules-empty = No rules yet
rules-empty-detail = The mode decides for now. Rules are suggested here as you answer requests.
rules-search = Search
rules-saved = Saved. It holds from the next call.
rules-draft = Not saved yet
rules-continue = Continue
rules-broken = Rules cannot be changed here until the file is mended, or a version is restored.
rules-mode-strict = Strict
rules-mode-safe = Safe
rules-mode-normal = Normal
rules-mode-open = Open
rules-mode-follows = No mode of its own
rules-mode-save = Change the mode

## Suggestions

rules-suggestions = Suggested from your answers
rules-approved =
    { $count ->
        [one] Approved once, never denied
       *[other] Approved { $count } times, never denied
    }
rules-denied =
    { $count ->
        [one] Denied once, never approved
       *[other] Denied { $count } times, never approved
    }
rules-spares =
    { $count ->
        [one] would have saved { $count } prompt
       *[other] would have saved { $count } prompts
    }
rules-accept = Accept
rules-adjust = Adjust
rules-dismiss = Dismiss
rules-accepted = Added to your rules
rules-dismissed = Will not be suggested again
rules-undo = Undo

## A rule as a sentence

rules-sentence = { $verb } a call if { $conditions }.
rules-sentence-except = { $verb } a call if { $conditions }, but not if { $exceptions }.
rules-sentence-up-to = This reaches up to the risk { $risk }.
rules-verb-allow = Allow
rules-verb-ask = Ask about
rules-verb-deny = Deny
rules-and = { $first } and { $second }
rules-or = { $first }, or { $second }
rules-either = { $first } or { $second }
rules-not = it is not true that ({ $conditions })
rules-brackets = ({ $conditions })
rules-if-command = its command starts with { $values }
rules-if-directory = it works in { $values }
rules-if-tool = its tool is { $values }
rules-if-server = its server is { $values }
rules-if-effect = its effect is { $values }
rules-if-project = its project is in { $values }
rules-if-agent = its agent is { $values }
rules-if-tool_type = its type of tool is { $values }
rules-if-target = its target is { $values }
rules-if-risk-at-most = its risk is { $values } or less
rules-if-risk-at-least = its risk is { $values } or more
rules-if-eq = { $name } is { $values }
rules-if-contains = { $name } contains { $values }
rules-if-glob = { $name } matches { $values }
rules-if-regex = { $name } has a match of { $values }
rules-if-lt = { $name } is below { $values }
rules-if-le = { $name } is at most { $values }
rules-if-gt = { $name } is above { $values }
rules-if-ge = { $name } is at least { $values }
rules-if-exists = { $name } is given
rules-if-missing = { $name } is not given

## The builder

rules-edit = Edit rule
rules-back = Back to the rules
rules-discard = Discard
rules-conditions = When all of these hold
rules-vacancy = Drag conditions here
rules-palette = Tap to add, or drag into place
rules-group-kind = Kind of group
rules-move = Move { $name }
rules-move-up = Move up
rules-move-down = Move down
rules-moving-help = The up and down arrows move it, into groups and out of them.
rules-moved = Now in “{ $group }”, position { $position }
rules-take-out = Take out { $name }
rules-rivals = A call will hardly match two of a kind at once.
rules-rivals-mend = Match either
rules-suspended = The mode is strict, so allow rules are suspended.
rules-details = Name, note and reach
rules-name = Name
rules-why = Note, for you and the agent
rules-up-to = Highest risk that it allows
rules-save = Save rule
rules-remove = Remove this rule
rules-remove-confirm = Remove
rules-lack-condition = Add a condition to see what would change.
rules-lack-filling = A group is empty. Fill it, or take it out.
rules-lack-conflict = First choose above what becomes of your draft.
rules-conflict-changed = This rule was changed elsewhere. It now reads:
rules-conflict-gone = This rule was changed or removed elsewhere.
rules-conflict-kept = Your draft is kept below.
rules-conflict-replace = Replace it
rules-conflict-add = Make mine a new rule

## Kinds of conditions

rules-kind-any = Any of
rules-kind-all = All of
rules-kind-not = None of
rules-kind-command = Command
rules-kind-directory = Folder
rules-kind-tool = Tool
rules-kind-server = Server
rules-kind-effect = Effect
rules-kind-risk = Risk
rules-kind-argument = Argument
rules-kind-project = Project
rules-kind-agent = Agent
rules-kind-tool_type = Type of tool
rules-kind-target = Target
rules-hint-command = A command’s first words. Anything may follow them.
rules-hint-directory = A folder with all that is in it, or one file. A relative path starts at the project.
rules-hint-tool = An agent’s or an MCP server’s name for a tool. * stands for any text.
rules-hint-server = An MCP server’s name. * stands for any text.
rules-hint-effect = What a call does, whichever tool does it.
rules-hint-risk = This risk or less when allowing. This risk or more when asking or denying.
rules-hint-argument = A value in the call’s input. 50 is a number, and "50" is text.
rules-hint-project = The session’s project, or a folder that holds it.
rules-hint-agent = The agent that makes the call.
rules-hint-tool_type = The same for every agent.
rules-hint-target = The address, flag or name beside an effect, such as https://docs.rs/*
rules-type = Search, or type your own
rules-done =
    { $count ->
        [0] Done
        [1] Done
       *[other] Done ({ $count })
    }
rules-effect-read = reading
rules-effect-write = writing
rules-effect-delete = deleting
rules-effect-run = running code
rules-effect-git = a git change
rules-effect-install = installing
rules-effect-network = network use
rules-effect-remote = a remote change
rules-effect-secret = access to secrets
rules-effect-system = a system change
rules-effect-unknown = unknown
rules-tool_type-shell = shell
rules-tool_type-read = reading files
rules-tool_type-write = writing files
rules-tool_type-fetch = fetching
rules-tool_type-web-search = web search
rules-tool_type-mcp = MCP
rules-tool_type-bookkeeping = bookkeeping
rules-tool_type-other = other
rules-argument-path = Path of the argument
rules-argument-test = Test
rules-argument-value = Value
rules-argument-more = Add a test
rules-argument-fewer = Take out this test
rules-test-eq = is
rules-test-contains = contains
rules-test-glob = matches
rules-test-regex = regex
rules-test-lt = is below
rules-test-le = is at most
rules-test-gt = is above
rules-test-ge = is at least
rules-test-exists = is given
rules-test-missing = is not given

## Trials

rules-try = Try a call
rules-try-type = Type of call
rules-try-hint = It is only judged. Nothing runs.
rules-try-mcp = Write the server, the tool, and then any arguments as JSON.
rules-try-in = In { $path }
rules-verdict-allow = Passes
rules-verdict-ask = Asks
rules-verdict-deny = Denied
rules-impact = What would have changed
rules-impact-busy = Judging past calls again…
rules-impact-no-calls = There are no past calls to compare yet.
rules-impact-none = No verdict changes
rules-impact-looser =
    { $count ->
        [one] Looser for { $count } call
       *[other] Looser for { $count } calls
    }
rules-impact-tighter =
    { $count ->
        [one] Stricter for { $count } call
       *[other] Stricter for { $count } calls
    }
rules-impact-looked =
    { $count ->
        [one] Looked at the latest call.
       *[other] Looked at the latest { $count } calls.
    }
rules-impact-unjudged = { $count } of them could not be judged again
rules-impact-unjudged-why = The record keeps no secrets or long arguments, and files may have changed since.

## Versions

rules-versions = Versions
rules-versions-detail = See what changed, and go back
rules-version = Version { $number }
rules-in-file = In the file
rules-in-force = In force
rules-did-not-load = Did not load
rules-restore = Restore this version
rules-restore-title = Restore version { $number }
rules-restore-changes = What changes
rules-restore-hint = The policy as it is now stays among the versions.
rules-restore-confirm = Restore
