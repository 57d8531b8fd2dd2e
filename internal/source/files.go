package source

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/sjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"gleaner.dev/gleaner/internal/object"
)

// Files serves saved objects as a cluster would. It converts nothing: each object keeps the version that it was saved in.
type Files struct {
	catalog *Catalog
	// objects are sorted by namespace and name.
	objects map[object.GroupKind][]stretch
	// selectable has the fields that each CRD offers to field selectors.
	selectable map[object.GroupKind][]string
	spool      spool
}

// stretch is a series of objects with the same setting. It has no names, so that a dump costs 16 bytes for each object.
type stretch struct {
	setting
	objects []spoolRef
}

// setting is what is known of an object besides its JSON.
type setting struct {
	namespace, version string
	// namespaceChanged means that the namespace differs from the one in the JSON. It was defaulted or cleared, as the API
	// server would have done.
	namespaceChanged bool
}

// Close removes the temporary file of a large dump.
func (f *Files) Close() error { return f.spool.close() }

// Catalog returns the kinds in the files, and describes what the files may lack.
func (f *Files) Catalog(context.Context) (*Catalog, error) { return f.catalog, nil }

// List applies selectors as the API server does.
func (f *Files) List(ctx context.Context, query Query, visit func(page []object.Object) error) error {
	byLabels, err := labels.Parse(query.LabelSelector)
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	byFields, err := f.fieldSelector(query.Kind.GroupKind, query.FieldSelector)
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	var page []object.Object
	size := 0
	for in, at := range each(f.inNamespace(query.Kind.GroupKind, query.Namespace)) {
		obj, length, err := f.load(query.Kind.GroupKind, in, at)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !byLabels.Matches(obj.Labels) || !byFields.Matches(objectFields{&obj}) {
			continue
		}
		if query.MetadataOnly {
			obj.Fields = nil
		}
		if page, size = append(page, obj), size+length; size >= pageBytes || len(page) >= pageObjects {
			if err := visit(page); err != nil {
				return err
			}
			page, size = make([]object.Object, 0, len(page)), 0
		}
	}
	if len(page) == 0 {
		return ctx.Err()
	}
	return visit(page)
}

func each(stretches []stretch) iter.Seq2[setting, spoolRef] {
	return func(yield func(setting, spoolRef) bool) {
		for _, s := range stretches {
			for _, at := range s.objects {
				if !yield(s.setting, at) {
					return
				}
			}
		}
	}
}

func (f *Files) inNamespace(kind object.GroupKind, namespace string) []stretch {
	all := f.objects[kind]
	if namespace == "" {
		return all
	}
	byNamespace := func(s stretch, namespace string) int { return strings.Compare(s.namespace, namespace) }
	first, _ := slices.BinarySearchFunc(all, namespace, byNamespace)
	end, _ := slices.BinarySearchFunc(all, namespace+"\x00", byNamespace)
	return all[first:end]
}

// Get reads one whole object.
func (f *Files) Get(_ context.Context, kind Kind, namespace, name string) (object.Object, error) {
	if !kind.Namespaced {
		namespace = ""
	}
	for _, s := range f.inNamespace(kind.GroupKind, namespace) {
		for rest := s.objects; len(rest) > 0 && s.namespace == namespace; {
			middle := len(rest) / 2
			switch obj, _, err := f.load(kind.GroupKind, s.setting, rest[middle]); {
			case err != nil || obj.Name == name:
				return obj, err
			case obj.Name < name:
				rest = rest[middle+1:]
			default:
				rest = rest[:middle]
			}
		}
	}
	return object.Object{}, notFound(kind, name)
}

func (f *Files) load(kind object.GroupKind, in setting, at spoolRef) (obj object.Object, length int, err error) {
	json, err := f.spool.get(at)
	switch {
	case err != nil || !in.namespaceChanged:
	case in.namespace == "":
		json, err = sjson.Delete(json, "metadata.namespace")
	default:
		json, err = sjson.Set(json, "metadata.namespace", in.namespace)
	}
	if err == nil {
		length, err = obj.ParseFirst(kind, in.version, json)
	}
	return obj, length, err
}
