package config

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
)

// ProviderType is how a provider is reached.
type ProviderType string

// The types of provider.
const (
	TypeAnthropic  ProviderType = "anthropic"
	TypeCompatible ProviderType = "openai-compatible"
	TypeACP        ProviderType = "acp"
)

// Values lists every type.
func (ProviderType) Values() []ProviderType {
	return []ProviderType{TypeAnthropic, TypeCompatible, TypeACP}
}

const (
	// Anthropic is the provider that needs no block.
	Anthropic = "anthropic"
	// Default stands for whatever a program picks when it is told nothing.
	Default = "default"
)

// Provider is a block of providers in config.yaml.
type Provider struct {
	Type      ProviderType `json:"type,omitzero" jsonschema:"May be left out beside a command, and for anthropic."`
	BaseURL   string       `json:"baseUrl,omitzero" jsonschema:"The address of an API like OpenAI's, without /chat/completions."`
	APIKeyEnv string       `json:"apiKeyEnv,omitzero" jsonschema:"The name of the environment variable that holds the key."`
	Command   []string     `json:"command,omitzero" jsonschema:"The program and arguments of an agent that speaks the Agent Client Protocol."`
	Models    []string     `json:"models,omitzero" jsonschema:"Models to offer in the menu. Others can still be named."`
}

// SplitModel returns a model's provider, and that provider's own name for it. A name without a provider is
// Claude's, and so is a Bedrock ARN, which has a slash of its own.
func SplitModel(model string) (provider, name string) {
	provider, name, found := strings.Cut(model, "/")
	if !found || strings.Contains(provider, ":") {
		return Anthropic, model
	}
	return strings.ToLower(provider), name
}

// BareModel returns the name that a driver is given, which is empty for its default.
func BareModel(model string) string {
	if _, name := SplitModel(model); name != Default {
		return name
	}
	return ""
}

// FullModel spells a model as provider/model.
func FullModel(model string) string {
	provider, name := SplitModel(model)
	return provider + "/" + cmp.Or(name, Default)
}

// ProviderNames lists anthropic, and then the file's providers.
func (f *File) ProviderNames() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Providers)), func(name string) bool { return name == Anthropic })
	return append([]string{Anthropic}, others...)
}

// Provider returns where a model runs, which is nil for Anthropic's.
func (f *File) Provider(model string) (*agent.Provider, error) {
	const field = "choices.model"
	name, bare := SplitModel(model)
	p, known := f.Providers[name]
	switch {
	case slices.Contains(f.ProviderNames(), model):
		return nil, fault.Field(field, "%s is a provider. Name one of its models, as in %[1]s/MODEL.", model)
	case !known && name != Anthropic:
		return nil, fault.Field(field, "There is no provider %q. Use %s, or add it to providers in %s.", short(name), oneOf(f.ProviderNames()), FileName)
	case model != "" && bare == "", p.Type == TypeCompatible && bare == Default:
		return nil, fault.Field(field, "%q names no model. Put one after the slash, as in %s/MODEL.", short(model), name)
	case name == Anthropic:
		return nil, nil
	}
	return &agent.Provider{Name: name, BaseURL: p.BaseURL, KeyVariable: p.APIKeyEnv, Command: p.Command}, nil
}

// MissingKey says so if a provider's key is not in the engine's environment.
func (f *File) MissingKey(provider string) error {
	if variable := f.Providers[provider].APIKeyEnv; variable != "" && os.Getenv(variable) == "" {
		return fault.New(fault.NeedsUser, "The provider %s needs its key in %s, which is not set. Set that variable, and start Switchboard again.", provider, variable)
	}
	return nil
}
