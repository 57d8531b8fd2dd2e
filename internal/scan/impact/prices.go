package impact

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/internal/yamlfault"
)

const (
	gibibyte      = 1 << 30
	maxPriceBytes = 1 << 20
	maxPrice      = 1e12
	classesKey    = "storageClasses"
)

// Prices are what one unit costs for a month, all in one currency. What has no price adds nothing to a cost.
type Prices struct {
	StorageGiBMonth, CPUCoreMonth, MemoryGiBMonth, LoadBalancerMonth float64
	// StorageClasses replace StorageGiBMonth for the claims and volumes of a class.
	StorageClasses map[string]float64
}

func (p *Prices) ofStorage(bytes float64, class string) float64 {
	price, found := p.StorageClasses[class]
	if !found {
		price = p.StorageGiBMonth
	}
	return bytes / gibibyte * price
}

// ReadPrices reads a file of YAML or JSON. The empty path gives nil, which stands for no prices.
func ReadPrices(path string) (*Prices, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--prices: %w", err)
	}
	defer file.Close()
	prices, err := parsePrices(file)
	if err != nil {
		return nil, fmt.Errorf("--prices %s: %w", path, err)
	}
	return prices, nil
}

func parsePrices(file io.Reader) (*Prices, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxPriceBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxPriceBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxPriceBytes>>20)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return pricesIn(root)
		case err != nil:
			if line, hint := yamlfault.Find(string(content)); hint != "" {
				return nil, fmt.Errorf("line %d: this is not valid YAML: %s", line, hint)
			}
			return nil, err
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here; put all prices in one", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

func pricesIn(root *yaml.Node) (*Prices, error) {
	if root == nil || root.Kind == yaml.MappingNode && len(root.Content) == 0 {
		return nil, errors.New(`the file has no prices; write lines such as "storageGiBMonth: PRICE"`)
	}
	prices := &Prices{StorageClasses: map[string]float64{}}
	fields := map[string]*float64{
		"storageGiBMonth": &prices.StorageGiBMonth, "cpuCoreMonth": &prices.CPUCoreMonth,
		"memoryGiBMonth": &prices.MemoryGiBMonth, "loadBalancerMonth": &prices.LoadBalancerMonth,
	}
	return prices, eachEntry(root, func(key, value *yaml.Node) (err error) {
		switch field := fields[key.Value]; {
		case field != nil:
			*field, err = price(key, value)
			return err
		case key.Value == classesKey:
			return eachEntry(value, func(class, value *yaml.Node) (err error) {
				// Refuse a top-level key that was indented by mistake. It would be read as a storage class, and its
				// price would be lost.
				if fields[class.Value] != nil {
					return fmt.Errorf("line %d: %s is not a storage class; remove its indent", class.Line, class.Value)
				}
				prices.StorageClasses[class.Value], err = price(class, value)
				return err
			})
		}
		known := append(slices.Sorted(maps.Keys(fields)), classesKey)
		return fmt.Errorf("line %d: unknown key %q (the keys are %s)%s", key.Line, text.Clip(key.Value, 80), strings.Join(known, ", "), text.Suggest(key.Value, known))
	})
}

func eachEntry(mapping *yaml.Node, visit func(key, value *yaml.Node) error) error {
	if mapping.Kind != yaml.MappingNode {
		return fmt.Errorf(`line %d: expected lines of the form "NAME: PRICE"`, mapping.Line)
	}
	seen := map[string]bool{}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := entry[0], entry[1]
		if seen[key.Value] {
			return fmt.Errorf("line %d: %q is there twice", key.Line, text.Clip(key.Value, 80))
		}
		seen[key.Value] = true
		if value.Alias != nil {
			value = value.Alias
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

func price(key, value *yaml.Node) (float64, error) {
	amount, err := strconv.ParseFloat(value.Value, 64)
	if err != nil || strings.Trim(value.Value, "0123456789.eE+-") != "" || strings.ContainsAny(value.Value, "xX_") || amount < 0 || amount > maxPrice {
		return 0, fmt.Errorf("line %d: the price of %q is %q; write a number from 0 to %g with a decimal point and no currency, such as 1.25",
			key.Line, text.Clip(key.Value, 80), text.Clip(value.Value, 80), maxPrice)
	}
	return amount, nil
}
