### Where a request stands, and why the desk refuses an answer or a device.

standing-pending = Waiting for an answer.
standing-approved = Approved on { $device }{ $reach }.
standing-edited = Edited and approved on { $device }{ $reach }.
standing-denied = Denied on { $device }.
standing-expired = Expired: nobody answered in time.
standing-withdrawn = Withdrawn: the agent stopped waiting.
standing-answered-at-terminal = Answered at the agent's own prompt.
standing-some-device = a device

## How far an approval reached: the `$reach` above

standing-for-batch = , with calls that follow it
standing-for-kind = , for this kind of step in the task
standing-for-task = , for the whole task
standing-for-time = , for a time
standing-for-project = , always in this project
standing-for-everywhere = , always and everywhere

## What happened next

sequel-ran = { $standing } It ran.
sequel-failed = { $standing } It ran and failed.
sequel-ran-anyway = { $standing } It ran all the same: it had already been approved at the agent's own prompt.
sequel-held-back = { $standing } The answer did not take effect: the call had ended or changed.
sequel-delivered = { $standing } Delivered to the agent.
sequel-undelivered = { $standing } Not yet delivered.
sequel-practice = { $standing } It was practice, so nothing ran.

## The API's problems, by code

problem-not-paired = This device is not paired, or was revoked. Run `sayso pair` to pair it.
problem-wrong-code = That code is wrong, used or expired. Run `sayso pair` for a new one.
problem-too-many-attempts = Too many wrong codes. Wait a minute and try again.
problem-wrong-digest = The digest is not that of this request. Read the request again.
problem-silent-gate = The agent's machine does not answer. Check that it is awake and that Sayso runs there, then try again.
problem-already-settled = It was already settled.
problem-not-found = That no longer exists.
too-late = Too late. { $standing }
