package main

import (
	"context"
	"log"
	"slices"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// servedObjects has the many objects of the first namespaces as the API server stored them, with their defaults, status
// and managedFields.
type servedObjects [][]client.Object

func (b *bench) objects() int { return b.loaded * objectsPerNamespace }

// growTo adds namespaces, with their objects, until the cluster has this many. The first go through the API server. Most
// objects of the others are modelled on those, and written straight into etcd.
func (b *bench) growTo(namespaces int) error {
	if b.cluster == nil {
		if err := b.startCluster(nil); err != nil {
			return err
		}
	}
	if namespaces <= b.loaded {
		return nil
	}
	log.Printf("loading %d objects", (namespaces-b.loaded)*objectsPerNamespace)
	if b.loaded == 0 {
		b.served = make(servedObjects, period)
		if err := b.loadEach(period, func(ctx context.Context, n int) error {
			many, few := namespaceObjects(n)
			b.served[n] = many
			return b.create(ctx, slices.Concat(few, many))
		}); err != nil {
			return err
		}
	}
	return b.loadEach(namespaces, func(ctx context.Context, n int) error {
		many, few := namespaceObjects(n)
		for i, generated := range many {
			many[i] = modelledOn(b.served[n%period][i], generated)
		}
		if err := b.create(ctx, few); err != nil {
			return err
		}
		return b.cluster.Seed(ctx, slices.Values(many))
	})
}

func (b *bench) loadEach(namespaces int, load func(ctx context.Context, n int) error) error {
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(4)
	for ; b.loaded < namespaces && ctx.Err() == nil; b.loaded++ {
		n := b.loaded
		group.Go(func() error { return load(ctx, n) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return b.ctx.Err()
}

func (b *bench) create(ctx context.Context, objects []client.Object) error {
	for _, obj := range objects {
		if err := b.cluster.Client.Create(ctx, obj, client.FieldOwner("bench")); err != nil {
			return err
		}
	}
	return nil
}

// modelledOn returns a copy of served that has the name and the random values of generated.
func modelledOn(served, generated client.Object) client.Object {
	result := served.DeepCopyObject().(client.Object)
	result.SetNamespace(generated.GetNamespace())
	result.SetName(generated.GetName())
	result.SetAnnotations(generated.GetAnnotations())
	result.SetResourceVersion("")
	switch generated := generated.(type) {
	case *corev1.ConfigMap:
		result.(*corev1.ConfigMap).Data = generated.Data
	case *corev1.Secret:
		result.(*corev1.Secret).Data = generated.Data
	case *corev1.Pod:
		result.(*corev1.Pod).Spec.Containers[0].Image = generated.Spec.Containers[0].Image
	case *appsv1.Deployment:
		result.(*appsv1.Deployment).Spec.Template.Spec.Containers[0].Image = generated.Spec.Template.Spec.Containers[0].Image
	}
	return result
}
