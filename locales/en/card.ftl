### A request's card and its answers.

action-shell = Run a command
action-read = Read a file
action-list = List files
action-search = Search files
action-write = Write a file
action-edit = Edit a file
action-fetch = Fetch an address
action-web-search = Search the web
action-mcp = Call an MCP tool
action-bookkeeping = Use a tool
action-question = Ask you something
action-other = Use a tool

## The call

card-why = Why it stopped
card-rule = Rule: { $name }
card-time-left = Time left
card-folder = Folder
card-pattern = Pattern
card-glob = Files
card-shows = Shows
card-matching-lines = Matching lines
card-names-only = File names or counts
card-server = Server
card-tool = Tool
card-sandbox = Sandbox
card-unsandboxed = Asks to run outside it
card-argument = Argument: { $name }
card-content = Content
card-old = Replaces
card-new = With
card-nothing = (empty)
card-lines =
    { $count ->
        [one] { $count } line
       *[other] { $count } lines
    }
card-expand = Expand in full
card-collapse = Collapse
card-folded =
    { $count ->
        [one] Show { $count } more character
       *[other] Show { $count } more characters
    }
card-holds-unseen = The folded part holds invisible characters.
card-as-sent = Show the call as sent
card-hide-as-sent = Hide the call as sent
diff-changes = Changes
diff-new-file = New file
diff-unended = No line feed at the end of the file
diff-hunk = Line { $line }

## What it will do

preview-heading = What it will do
preview-awaited = Working out what it will do…
preview-partial = Sayso could not work all of this out. It may do more than is shown.
preview-unknown = Sayso could not work this out.
preview-deletes =
    { $count ->
        [0] Finds no file to delete
        [one] Deletes { $count } file
       *[other] Deletes { $count } files
    }
preview-unrestorable =
    { $count ->
        [one] Git cannot restore { $count } file
       *[other] Git cannot restore { $count } files
    }
preview-restorable = Git can restore what is listed
preview-discards =
    { $count ->
        [one] Discards uncommitted work in { $count } file
       *[other] Discards uncommitted work in { $count } files
    }
preview-drops =
    { $count ->
        [one] Drops { $count } commit
       *[other] Drops { $count } commits
    }
preview-discards-nothing = Finds nothing to discard
preview-sends =
    { $count ->
        [0] Sends no commit to { $to }
        [one] Sends { $count } commit to { $to }
       *[other] Sends { $count } commits to { $to }
    }
preview-overwrites =
    { $count ->
        [one] Overwrites { $count } commit there
       *[other] Overwrites { $count } commits there
    }
preview-last-fetch = As of the last fetch
preview-runs = Runs { $name }
preview-script = Script
preview-cut = Only its start is shown.
preview-more = and { $count } more

## Where it comes from

context-prompt = You
context-said = Agent
context-branch = Branch
context-tmux = tmux { $pane }
context-age = running { $length }
context-approved = { $count } approved
context-at-terminal = also asked at the terminal

## Answers

answer-approve = Approve
answer-hold = Hold to approve
answer-confirm = Yes, approve
answer-deny = Deny
answer-with-message = Deny with a message
answer-message = What should the agent do instead?
answer-send = Deny and send
answer-recent = Deny with a recent message
answer-unconfirmed = Sayso did not confirm your answer. If this card stays, answer again.
answer-too-late = Your answer came too late.
answer-dismiss = OK
edit-start = Edit the command
edit-command = Command to run instead
edit-check = Check it
edit-done = Edited
edit-instead = Your edit runs in place of
edit-undo = Undo
edit-harmless = This would pass unasked.
edit-approve = Approve edit

## Questions and plans

question-choices-title = Answer a question
question-choices-badge = Question
question-plan-title = Review a plan
question-plan-badge = Plan
question-several = Pick any that apply
question-own = Or in your own words
question-own-too = Anything else
question-send = Send answer
question-decline = Decline
question-approve-plan = Approve plan
question-source = Show the source
question-formatted = Show it formatted
