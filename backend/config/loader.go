package config

// Loader is UNBUILT: holds the last good config.yaml.
type Loader struct{}
