# Patches, and what is particular to one agent.

action-patch = Change files
action-several = Use a tool on several targets
patch-add = New file: { $path }
patch-replace = Replaces { $path }
patch-update = Changes { $path }
patch-delete = Deletes { $path }
patch-move = Moves { $path } to { $destination }
patch-against-disk = Compare with the files on disk

sessions-activity-at-terminal = Waiting at its terminal
notice-at-terminal = { $who } is asking at its own terminal. It can only be answered there.
gate-wait-is-over = Your turn was kept open while a call waited for the user. Collect its result now with the `wait` tool, and go on from there. Do not make the call again.
