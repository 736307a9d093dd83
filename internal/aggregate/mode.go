package aggregate

// mode is the value with the highest count.
var mode = Function{
	Name: "mode", Forms: oneValue, Paired: true, field: argumentField,
	states: chooserStates(highest), finalize: finalizeByNumber,
}
