package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// writeDump saves the cluster's objects as a JSON stream, several times over under new namespace names.
func (b *bench) writeDump(path string, copies int) error {
	stream, err := b.objectsAsJSON()
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	for n := 0; n < copies && err == nil; n++ {
		_, err = file.Write(bytes.ReplaceAll(stream, []byte(namespacePrefix), fmt.Appendf(nil, "%s%d-", namespacePrefix, n)))
	}
	return errors.Join(err, file.Close())
}

func (b *bench) objectsAsJSON() (stream []byte, err error) {
	cluster, err := source.NewCluster(b.cluster.Config)
	if err != nil {
		return nil, err
	}
	catalog, err := cluster.Catalog(b.ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range []object.GroupKind{{Kind: "Namespace"}, {Kind: "Pod"}, {Group: "apps", Kind: "Deployment"}, {Kind: "ConfigMap"}, {Kind: "Secret"}} {
		kind, _ := catalog.Find(name) // They are built in.
		if err := cluster.List(b.ctx, source.Query{Kind: kind}, func(page []object.Object) error {
			for i := range page {
				if json := page[i].AppendJSON(nil); bytes.Contains(json, []byte(namespacePrefix)) {
					stream = append(append(stream, json...), '\n')
				}
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return stream, nil
}
