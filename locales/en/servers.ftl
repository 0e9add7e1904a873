screens-servers = Servers
servers-intro = Say once what each MCP tool is, and the harmless ones stop asking. Your ask and deny rules still hold.
servers-empty = No MCP tools yet
servers-empty-detail = Run “sayso mcp wrap” and restart your client. A tool that an agent calls shows up here too.
servers-tools =
    { $count ->
        [one] { $count } tool
       *[other] { $count } tools
    }
servers-to-review = { $count } to review
servers-changed-count = { $count } changed
servers-all = All servers
servers-mark-of = What { $name } is
servers-mark-none = Not reviewed: asks
servers-mark-read = Read: passes, also in safe mode
servers-mark-sql = SQL: reads pass, the rest asks
servers-mark-routine = Routine: passes in normal mode
servers-mark-sensitive = Sensitive: asks unless trusted
servers-mark-critical = Critical: asks every time
servers-claims-read = The server claims that it only reads.
servers-takes-sql = It seems to take SQL.
servers-suggest =
    { $count ->
        [one] Fill in { $count } suggestion
       *[other] Fill in { $count } suggestions
    }
servers-suggest-detail = Suggestions rest on the server’s own claims. Look them over before you save.
servers-save =
    { $count ->
        [one] Save { $count } mark
       *[other] Save { $count } marks
    }
servers-saved = Saved in your policy.
servers-forget = Forget this server
servers-forget-confirm = Forget its tools and their marks
servers-hooks-only = Seen only through an agent’s hooks, so its definition is unknown and a change would go unnoticed.
servers-description = The server’s own words, unchecked
servers-details = Parameters
servers-cut = Part of the definition is too long to show.
servers-change = What changed in its definition
servers-change-unknown = Its definition is not the one that was reviewed. The difference was not kept.
servers-changed = Changed: choose again
servers-review = Review this server’s tools
