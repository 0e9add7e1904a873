# Patches, and what is particular to one agent.

action-patch = Change files
action-several = Use a tool on several targets
patch-add = New file: { $path }
patch-replace = Replaces { $path }
patch-update = Changes { $path }
patch-delete = Deletes { $path }
patch-move = Moves { $path } to { $destination }
patch-against-disk = Compare with the files on disk
