//! The names of servers and tools. Agents replace their punctuation, each in its own way.

/// The same for every agent's spelling of a tool's name.
pub fn tool_key(name: &str) -> String {
    name.chars().map(plain).collect()
}

/// Like [`tool_key`], in any letter case.
pub fn server_key(name: &str) -> String {
    tool_key(name).to_ascii_lowercase()
}

fn plain(letter: char) -> char {
    if letter.is_ascii() && !letter.is_ascii_alphanumeric() { '_' } else { letter }
}

/// A glob that matches the keys of the names that `pattern` matches.
pub fn plain_pattern(pattern: &str) -> String {
    let (mut in_class, mut braces) = (false, 0_usize);
    let mut letters = pattern.chars();
    let mut folded = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            ']' if in_class => in_class = false,
            _ if in_class => {}
            '[' => in_class = true,
            '{' => braces += 1,
            '}' if braces > 0 => braces -= 1,
            ',' if braces > 0 => {}
            '*' | '?' => {}
            _ => {
                folded.push(plain(if letter == '\\' { letters.next().unwrap_or(letter) } else { letter }));
                continue;
            }
        }
        folded.push(letter);
    }
    folded
}

/// What a rule may call the tool of one call, as keys.
pub struct Spellings {
    pub server: Option<String>,
    /// The server's name for the tool, or the agent's for one of its own.
    pub tool: String,
    /// An MCP tool as Claude Code and Codex name it, as Gemini does, and as the calling agent did.
    pub prefixed: Vec<String>,
}

impl Spellings {
    pub fn of(call: &crate::Call) -> Self {
        let crate::Action::Mcp { server, tool } = &call.action else {
            return Self { server: None, tool: tool_key(&call.tool), prefixed: Vec::new() };
        };
        let given = (call.tool != *tool).then(|| tool_key(&call.tool));
        let (server, tool) = (tool_key(server), tool_key(tool));
        let prefixed = [format!("mcp__{server}__{tool}"), format!("mcp_{server}_{tool}")];
        Self { server: Some(server), tool, prefixed: prefixed.into_iter().chain(given).collect() }
    }
}
