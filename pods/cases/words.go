package cases

import (
	"strconv"
	"strings"
)

func spoken(field string) string { return strings.ReplaceAll(field, "_", " ") }

func list(words []string) string { return strings.Join(words, ", ") }

// OnItems says which items a text is about, unless the case has only one.
func (c *Case) OnItems(text string, items ...int) string {
	if len(c.Items) == 1 || len(items) == 0 || items[0] == 0 {
		return text
	}
	if len(items) == 1 {
		return text + " (item " + strconv.Itoa(items[0]) + ")"
	}
	numbers := make([]string, len(items))
	for i, n := range items {
		numbers[i] = strconv.Itoa(n)
	}
	return text + " (items " + list(numbers) + ")"
}
