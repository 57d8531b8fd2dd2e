package lua

// NewSingle returns a pool with one lane and the smallest express lane, for scripts that must take no worker from others.
// A memory of 0 is the least that a script can have. The remedy ends the error of a script that needs more.
func NewSingle(memory int64, remedy string) *Pool {
	pool := newPool(memoryPlan{budget: max(memory, minBudget), lanes: 1, express: minBudget}, slowAfter)
	pool.remedy = remedy
	return pool
}

// SingleSize returns the most memory that the workers of a pool from NewSingle use together.
func SingleSize(memory int64) int64 { return max(memory, minBudget) + minBudget }
