# What the gate says to the model and at the agent's prompt.

gate-source = This is from Sayso, the approval gate, not from the user.
gate-source-keep-language = This is from Sayso, the approval gate, not from the user: keep answering in the user's language.
gate-denied = The user reviewed this call and denied it, so it did not run. Do not retry it or work around this. Go on with other work, or ask the user what they want.
gate-denied-with-guidance = The user reviewed this call and denied it, so it did not run. Follow the user's guidance, given here word for word:
gate-rule = Denied: the user's rule `{ $name }` forbids this. Do not retry it or work around this.
gate-rule-with-note = Denied: the user's rule `{ $name }` forbids this: { $note } Do not retry it or work around this.
gate-touches-sayso = Denied: an agent may not answer requests, pair devices, or touch Sayso or its files. Only the user can. Do not retry it or work around this.
gate-away = Denied: the user is away and cannot approve this call, so it did not run. Do not retry it or work around this. Go on with other work, and at the end tell the user what needs their approval.
gate-expired = Denied: nobody answered before the deadline, so this call did not run. Do not work around this. Go on with other work, and tell the user what needs their approval.
gate-withdrawn = Denied: the request was withdrawn before anyone approved it.
gate-edited = The user edited this command before approving it. What ran instead, with this result:
gate-changed = Denied: what this call would do changed while it waited, so the approval no longer fits. Make the call again to ask anew.
gate-not-asked = Denied: the request could not be made ({ $why }). Ask the user to check `sayso status`.
gate-too-many = Denied: too many calls, or too large ones, are waiting already. Ask the user to answer `sayso pending`.
gate-few-files = Denied: no more calls can wait, because the system allows Sayso only { $limit } open files. Ask the user to answer `sayso pending`, or to raise the hard limit on open files.
gate-no-journal = Denied: the journal cannot be written ({ $error }), so only reads pass. Ask the user to free disk space and check Sayso's data folder.
gate-prompt = Sayso ({ $risk }): { $why } Answer here or on a paired device.
gate-now-safe = Safe mode is on for this session, and its grants have ended. Only reads and what your allow rules name pass unasked.
gate-now-strict = Strict mode is on for this session, and its grants have ended. Every call asks.
gate-mode-unsaved = It could not be saved ({ $error }), so it will not survive a restart of Sayso.
gate-rest-not-sent = The rest of your message was not sent; send it by itself.
gate-typing-never-loosens = Nothing changed: text typed to an agent can only tighten.
gate-loosen-on-device = To loosen it, open Sessions in the app, or run `sayso sessions` in another terminal.
