package main

import (
	"cmp"
	"errors"
)

// These are for text flags of which the last must not quietly replace the others.

// condition is a flag whose repeats must all hold.
type condition struct{ text *string }

func (c condition) Type() string   { return "string" }
func (c condition) String() string { return *c.text }

func (c condition) Set(text string) error {
	if *c.text != "" && text != "" {
		text = "(" + *c.text + ") and (" + text + ")"
	}
	*c.text = cmp.Or(text, *c.text)
	return nil
}

// single is a flag that cannot be repeated.
type single struct{ text *string }

func (s single) Type() string   { return "string" }
func (s single) String() string { return *s.text }

func (s single) Set(text string) error {
	if *s.text != "" && *s.text != text {
		return errors.New("it can be given only once")
	}
	*s.text = text
	return nil
}
