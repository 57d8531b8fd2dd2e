package web

import (
	"net/url"
	"strconv"
)

const pageSize = 50

// pager is the position of one page in a list. From and To count from 1.
type pager struct {
	From, To, Total int
	Previous, Next  string
}

// newPager clamps the page number, because a list can shrink between two clicks.
func newPager(path string, query url.Values, total int) pager {
	pages := max(1, (total+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(query.Get("page")) // An invalid number gives the first page.
	number = min(max(number, 1), pages)
	pager := pager{From: min(total, (number-1)*pageSize+1), To: min(total, number*pageSize), Total: total}
	if number > 1 {
		pager.Previous = relink(path, query, "page", strconv.Itoa(number-1))
	}
	if number < pages {
		pager.Next = relink(path, query, "page", strconv.Itoa(number+1))
	}
	return pager
}

// relink changes one parameter of a list's address. Changing a filter or the order returns to the first page.
func relink(path string, query url.Values, key, value string) string {
	var pairs []string
	for name := range query {
		if name != "page" && name != "done" && name != key {
			pairs = append(pairs, name, query.Get(name))
		}
	}
	return link(path, append(pairs, key, value)...)
}

func onPage[T any](all []T, page pager) []T { return all[max(0, page.From-1):page.To] }

func firstPage[T any](all []T) []T { return all[:min(len(all), pageSize)] }

func beyondFirstPage[T any](all []T) int { return max(0, len(all)-pageSize) }
