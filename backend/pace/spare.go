package pace

import "switchboard/backend/github"

// Spare reports whether the budget has room for a request that no trigger depends on. The last tenth of the
// app's share, and of the account's quota, is left to the polls.
func Spare(budget github.Budget) bool {
	return budget.Counted < countedPerHour*9/10 && budget.Remaining >= budget.Limit/10
}
