package wording

// Pressing is a press on the page, by the route that its form goes to.
func Pressing(route string) Attempt { return Attempt("the press " + quote(route)) }

// AfterUntold counts the refusals before this one that got no row.
func (a Attempt) AfterUntold(untold int) Attempt {
	return a + Attempt(when(untold > 0, ", after "+count(untold, "more refusal")+" that got no row"))
}

// WithoutReason keeps only an error's code.
func WithoutReason(err error) *Refusal {
	return &Refusal{Code: Explain(err, Reader{}).Code, Reason: "The page said why."}
}
