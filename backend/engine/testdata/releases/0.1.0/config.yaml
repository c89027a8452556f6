# Switchboard's config.yaml. Put it in the data folder; `switchboard config show` names the place.
# Every part is optional, and an edit counts at once.

# What runs when neither a message, its sender nor its channel says otherwise.
defaults:
  agent: coding
  # model: anthropic/claude-opus-5
  # effort: medium
  models:
    review: anthropic/sonnet
  efforts:
    review: high

# A model is named provider/model. anthropic needs no block: it runs on claude, with claude's login.
providers:
  ollama:
    type: openai-compatible
    baseUrl: http://localhost:11434/v1
    models: [qwen3-coder]
  # openrouter:
  #   type: openai-compatible
  #   baseUrl: https://openrouter.ai/api/v1
  #   apiKeyEnv: OPENROUTER_API_KEY
  #   models: [anthropic/claude-sonnet-4]
  # openai:
  #   type: openai-compatible
  #   baseUrl: https://api.openai.com/v1
  #   apiKeyEnv: OPENAI_API_KEY
  #   models: [gpt-5]
  # Any agent that speaks the Agent Client Protocol. gemini/default leaves the model to it.
  # gemini:
  #   type: acp
  #   command: [gemini, --acp]

# Agents besides coding, review and ship.
agents:
  explain:
    description: Answers questions about the code
    readOnly: true
    effort: low
    instructions: |
      Answer from the code, and name the files that you read.

# Who may use what: user, trigger (automatic starts), token:NAME, slack:ID. * stands for any text.
# Whatever no entry matches is open to everyone who may start sessions.
restrictions:
  agents:
    ship: [user, trigger]
  # models:
  #   "*opus*": [user]
  # repos:
  #   acme/payments: [user, slack:U0123ABCD]

# More rights for agent, token:NAME or slack:ID. An agent can have only these two.
# grants:
#   agent: [config:write, repo:write]
#   slack:U0123ABCD: [config:write]
grants:
  agent: [config:write]
