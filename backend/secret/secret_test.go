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
