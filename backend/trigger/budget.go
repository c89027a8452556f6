package trigger

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/fault"
	"switchboard/backend/session"
)

// Budget caps what a trigger's work may spend. A part that is zero has no cap.
type Budget struct {
	SessionUSD     float64 `json:"sessionUsd,omitzero"`
	SessionMinutes int     `json:"sessionMinutes,omitzero"`
	// DayUSD is for all of the trigger's sessions in the last 24 hours.
	DayUSD float64 `json:"dayUsd,omitzero"`
}

const (
	mostUSD     = 100_000
	mostMinutes = 7 * 24 * 60
)

func (b Budget) validate() error {
	for field, usd := range map[string]float64{"budget.sessionUsd": b.SessionUSD, "budget.dayUsd": b.DayUSD} {
		if !(usd >= 0 && usd <= mostUSD) {
			return fault.Field(field, "A cap on spend cannot be %v. Use dollars up to 100,000, or 0 for no cap.", usd)
		}
	}
	if b.SessionMinutes < 0 || b.SessionMinutes > mostMinutes {
		return fault.Field("budget.sessionMinutes", "A cap on time cannot be %d minutes. Use up to %d, or 0 for no cap.", b.SessionMinutes, mostMinutes)
	}
	return nil
}

// Reached says which of its caps a session has reached, as a sentence, or nothing.
func (b Budget) Reached(spent session.Used) string {
	switch {
	case b.SessionUSD > 0 && spent.USD >= b.SessionUSD:
		return fmt.Sprintf("Stopped at its cap of %s, having spent about %s.", Dollars(b.SessionUSD), Dollars(spent.USD))
	case b.SessionMinutes > 0 && spent.Seconds >= b.SessionMinutes*60:
		return fmt.Sprintf("Stopped at its cap of %s of work.", english.Plural(b.SessionMinutes, "minute", ""))
	}
	return ""
}

// Dollars writes an amount to the cent, or to two digits if it is less than one.
func Dollars(usd float64) string {
	if usd <= 0 || usd >= 0.01 {
		return fmt.Sprintf("$%.2f", usd)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", usd), 64)
	return "$" + strconv.FormatFloat(rounded, 'f', -1, 64)
}
