package strategy

import (
	"strings"

	"github.com/groupby-dev/groupby/internal/usage"
)

// Recipe is a strategy that users can name.
type Recipe struct {
	Name        string
	What        string
	Wins, Loses string
	New         func(*Config) Strategy
}

// Catalog lists the strategies, the default first.
func Catalog() []Recipe {
	return []Recipe{
		{
			Name: "auto", New: NewAuto,
			What: "a direct or hash table for each worker, then 256 buckets as the groups grow",
			Wins: "when you do not know the data; it alone spills to disk", Loses: "little, to a strategy chosen for the data",
		},
	}
}

// Find returns the strategy of that name.
func Find(name string) (Recipe, error) {
	var names []string
	for _, recipe := range Catalog() {
		if recipe.Name == name {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return Recipe{}, usage.Errorf("no strategy %s%s\nthe strategies are: %s", usage.Quote(name), usage.Suggest(name, names), strings.Join(names, ", "))
}
