from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.schema import page_of
from common.api.views import paged, validated
from common.paging import paginate
from datasets import services
from datasets.purging import dataset_purge
from datasets.selectors import dataset_get, dataset_list
from datasets.serializers import (
    DatasetChangeSerializer,
    DatasetDeletionSerializer,
    DatasetDetailSerializer,
    DatasetFilterSerializer,
    DatasetSerializer,
    EditorsSerializer,
    NewDatasetSerializer,
    TransferSerializer,
)
from datasets.workspaces.actor import actor_of


class DatasetListView(APIView):
    @extend_schema(parameters=[DatasetFilterSerializer], responses=page_of(DatasetSerializer))
    def get(self, request: Request) -> Response:
        """List your personal datasets and the active workspace's, newest first."""
        filters = validated(DatasetFilterSerializer, request.query_params)
        datasets = dataset_list(actor_of(request), **filters)
        return paged(request, paginate(request.query_params, datasets), DatasetSerializer)

    @extend_schema(request=NewDatasetSerializer, responses={201: DatasetDetailSerializer})
    def post(self, request: Request) -> Response:
        """Create an empty dataset."""
        data = validated(NewDatasetSerializer, request.data)
        dataset = services.dataset_create(actor=actor_of(request), **data)
        return Response(DatasetDetailSerializer(dataset).data, status=201)


class DatasetView(APIView):
    @extend_schema(responses=DatasetDetailSerializer)
    def get(self, request: Request, dataset_id: str) -> Response:
        return Response(DatasetDetailSerializer(dataset_get(actor_of(request), dataset_id)).data)

    @extend_schema(request=DatasetChangeSerializer, responses=DatasetDetailSerializer)
    def patch(self, request: Request, dataset_id: str) -> Response:
        """Rename or describe a dataset. A rename leaves the alias alone."""
        actor = actor_of(request)
        dataset = dataset_get(actor, dataset_id)
        data = validated(DatasetChangeSerializer, request.data, instance=dataset)
        services.dataset_update(actor=actor, dataset=dataset, **data)
        return Response(DatasetDetailSerializer(dataset).data)

    @extend_schema(parameters=[DatasetDeletionSerializer], responses={204: None})
    def delete(self, request: Request, dataset_id: str) -> Response:
        """Move a dataset to the trash, or with `permanent` delete it for good."""
        actor = actor_of(request)
        permanent = validated(DatasetDeletionSerializer, request.query_params)["permanent"]
        delete = dataset_purge if permanent else services.dataset_trash
        delete(actor=actor, dataset=dataset_get(actor, dataset_id, in_trash_too=permanent))
        return Response(status=204)


class RestoreView(APIView):
    @extend_schema(request=None, responses=DatasetDetailSerializer)
    def post(self, request: Request, dataset_id: str) -> Response:
        """Take a dataset out of the trash. If its alias was taken meanwhile, it gets a number."""
        actor = actor_of(request)
        dataset = dataset_get(actor, dataset_id, in_trash_too=True)
        services.dataset_restore(actor=actor, dataset=dataset)
        return Response(DatasetDetailSerializer(dataset).data)


class EditorsView(APIView):
    @extend_schema(request=EditorsSerializer, responses=DatasetDetailSerializer)
    def put(self, request: Request, dataset_id: str) -> Response:
        """Say who may edit the goldens besides the owner."""
        actor = actor_of(request)
        dataset = dataset_get(actor, dataset_id)
        data = validated(EditorsSerializer, request.data)
        services.dataset_set_editors(actor=actor, dataset=dataset, **data)
        return Response(DatasetDetailSerializer(dataset).data)


class TransferView(APIView):
    @extend_schema(request=TransferSerializer, responses=DatasetDetailSerializer)
    def post(self, request: Request, dataset_id: str) -> Response:
        """Give a workspace dataset another owner."""
        actor = actor_of(request)
        dataset = dataset_get(actor, dataset_id)
        data = validated(TransferSerializer, request.data)
        services.dataset_transfer(actor=actor, dataset=dataset, **data)
        return Response(DatasetDetailSerializer(dataset).data)
