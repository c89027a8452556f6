package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/op"
)

// BackUpDatabase is the database's only operation: restoring takes a data folder that no engine has.
var BackUpDatabase = save("database.backup", "Copies the database into the backups folder now.", op.Manage, (*engine.Engine).BackUpDatabase)
