package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/secret"
)

func TestCredentialsAreHiddenAndOrdinaryWordsAreNot(t *testing.T) {
	hide := secret.Redactor([]string{"GH_TOKEN=made-up-token", "AWS_SECRET_ACCESS_KEY=made-up-access", "ANTHROPIC_API_KEY=none", "TOKENIZER=a-long-plain-value"})
	require.Equal(t, "[hidden] [hidden] none a-long-plain-value [hidden] [hidden]",
		hide("made-up-token made-up-access none a-long-plain-value gho_"+strings.Repeat("a", 36)+" sk-ant-"+strings.Repeat("b", 30)))
}

func TestNoPartOfACredentialIsLeft(t *testing.T) {
	for variable, value := range map[string]string{
		"STRIPE_SECRET_KEY": "made-up-secret", "DEPLOY_PRIVATE_KEY": "made-up-private", "MYSQL_PASSWD": "made-up-password",
		"LONGER_TOKEN": "made-up-token-and-more", "NO_NAME": "xoxp-" + strings.Repeat("1", 30),
	} {
		require.Equal(t, "[hidden]", secret.Redactor([]string{"GH_TOKEN=made-up-token", variable + "=" + value})(value), variable)
	}
}
