package config

// KeyVariables names the variables that hold the providers' keys, by the last good file.
func (l *Loader) KeyVariables() []string {
	file := l.State().File
	if file == nil {
		return nil
	}
	var names []string
	for _, p := range file.Providers {
		if p.APIKeyEnv != "" {
			names = append(names, p.APIKeyEnv)
		}
	}
	return names
}

// OnClaude reports whether a model runs on claude, and so depends on a profile's login and limits.
func OnClaude(model string) bool {
	provider, _ := SplitModel(model)
	return provider == Anthropic
}
