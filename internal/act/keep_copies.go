package act

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
)

// removeCopiedMarks removes a Deployment's earlier mark from its ReplicaSets. Kubernetes copies a Deployment's
// annotations there and never removes them, so the copy would block the Deployment's deletion for good.
func (a *Actor) removeCopiedMarks(ctx context.Context, owner Ref) error {
	if owner.GroupKind() != (object.GroupKind{Group: "apps", Kind: "Deployment"}) {
		return nil
	}
	const resource = "replicasets"
	list, err := a.api.do(ctx, a.api.client.Get().MaxRetries(0).AbsPath("apis", "apps", "v1").Namespace(owner.Namespace).Resource(resource).
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"))
	if err != nil {
		return err
	}
	var failures []error
	for _, metadata := range gjson.Get(list, "items.#.metadata").Array() {
		if metadata.Get("ownerReferences.#(controller==true).uid").Str != owner.UID || !hasCopiedMark(metadata) {
			continue
		}
		id := object.ID{Group: "apps", Kind: "ReplicaSet", Namespace: owner.Namespace, Name: metadata.Get("name").Str}
		ref := Ref{Head: object.Head{ID: id, Version: "v1", UID: metadata.Get("uid").Str}, Resource: resource}
		_, err := a.editMarks(ctx, ref, func(obj *object.Object, wanted document, _ *Kept) error {
			// Someone may have marked it since the list.
			if hasCopiedMark(gjson.Parse(obj.Metadata)) {
				removeMarkAnnotations(wanted)
			}
			return nil
		})
		if err != nil && !apierrors.IsNotFound(err) {
			failures = append(failures, fmt.Errorf("%s: %w", id, err))
		}
	}
	return errors.Join(failures...)
}

// hasCopiedMark tells a copy from a mark that a person gave the ReplicaSet. The Deployment controller is known by the
// revision that it writes, since its name differs between distributions.
func hasCopiedMark(metadata gjson.Result) bool {
	return slices.ContainsFunc(metadata.Get("managedFields.#.fieldsV1.f:metadata.f:annotations").Array(), func(written gjson.Result) bool {
		keys := written.Map()
		return keys["f:"+v1alpha1.IgnoreKey].Exists() && keys["f:deployment.kubernetes.io/revision"].Exists()
	})
}
