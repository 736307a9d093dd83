package aggregate

// distinct counts the pairs of key and value.
var distinct = Function{
	Name: "distinct", Forms: oneValue, Paired: true, Counts: true, field: integerField,
	states: func(c Call) []state {
		pairs := rowsState()
		pairs.within = c.Args[:1]
		return []state{pairs}
	},
	finalize: finalizeCounter,
}
