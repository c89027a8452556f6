package frontend

import _ "embed" // for Commands

// Commands is the pages' table of commands and shortcuts, as JSON. The desktop app makes its menus of it.
//
//go:embed src/features/shell/commands.json
var Commands []byte
