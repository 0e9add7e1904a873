# What the gate says to an MCP client and its model.

relay-still-waiting = This call is waiting for the user's approval and was not executed. Repeat the identical call, with the same arguments, to go on waiting: it runs once, when the user has approved it. Do not work around this.
relay-replaced = An identical call has taken this one's place, so this one was not executed. That call waits for the user's approval and runs once.
relay-progress = Waiting for approval in Sayso
relay-question = Sayso: may { $tool } run with these arguments? You can also answer on a paired device.
