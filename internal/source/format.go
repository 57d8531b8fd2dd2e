package source

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"gleaner.dev/gleaner/internal/source/protolist"
)

const asMetadata = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"

// acceptHeader always ends with plain JSON, which every server has.
func acceptHeader(query Query, protobuf bool) string {
	switch {
	case query.MetadataOnly && protobuf:
		return runtime.ContentTypeProtobuf + asMetadata + "," + acceptHeader(query, false)
	case query.MetadataOnly:
		return acceptJSON + asMetadata + "," + acceptJSON
	case protobuf:
		return runtime.ContentTypeProtobuf + "," + acceptJSON
	}
	return acceptJSON
}

// protobufLayout returns nil for a list that must be read as JSON. That is true of custom kinds, and of alpha and beta
// versions, in which a field's number may change its meaning from one release to the next.
func protobufLayout(query Query) *protolist.Layout {
	if query.Verbatim {
		return nil
	}
	var item runtime.Object = &metav1.PartialObjectMetadata{}
	if kind := query.Kind; !query.MetadataOnly {
		var err error
		item, err = scheme.Scheme.New(schema.GroupVersionKind{Group: kind.Group, Version: kind.Version, Kind: kind.Kind})
		if err != nil || strings.Contains(kind.Version, "alpha") || strings.Contains(kind.Version, "beta") {
			return nil
		}
	}
	layout, _ := protolist.LayoutOf(item) // It is nil after an error.
	return layout
}
