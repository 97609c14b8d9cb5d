//! What `/openapi.json` says beyond the handlers' own attributes: the schemas of answers, errors and access.

use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Schema, SchemaType, Type};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, RefOr, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use crate::library::Assignment;
use crate::server::failure::ErrorBody;
use crate::{Answer, AnswerField, Choice, FieldKind, Presence};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Latenta",
        description = "Sorts text into topics. Documents, search, corrections and feeds need a server that was started \
                       with a library."
    ),
    security((), ("token" = [])),
    components(schemas(ErrorBody, Choice))
)]
pub(super) struct Base;

const STATUSES: &str = "400 malformed, 401 no token, 403 wrong Host or Origin, 404 unknown, 408 too slow, \
                        409 conflict, 413 too large, 422 no known word, 503 try again";

/// Adds what the middleware does for every operation.
pub(super) fn add_errors_and_access(api: &mut OpenApi) {
    let components = api.components.get_or_insert_default();
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme("feedToken", SecurityScheme::ApiKey(ApiKey::Query(ApiKeyValue::new("token"))));
    let body = Content::new(Some(Ref::from_schema_name(ErrorBody::name())));
    let error = ResponseBuilder::new().description(STATUSES).content("application/json", body).build();
    components.responses.insert("Error".into(), error.into());
    for path in api.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), Ref::from_response_name("Error").into());
        }
    }
}

impl PartialSchema for Answer<'_> {
    fn schema() -> RefOr<Schema> {
        Answer::FIELDS.iter().fold(ObjectBuilder::new(), with_field).into()
    }
}

impl ToSchema for Answer<'_> {}

impl PartialSchema for Assignment {
    fn schema() -> RefOr<Schema> {
        let corrected = ObjectBuilder::new()
            .schema_type(Type::Boolean)
            .description(Some("Whether a person chose the topic. The confidence is then 1."));
        let answer = Assignment::fields().fold(ObjectBuilder::new(), with_field);
        answer.property("corrected", corrected).required("corrected").into()
    }
}

impl ToSchema for Assignment {}

fn with_field(object: ObjectBuilder, field: &AnswerField) -> ObjectBuilder {
    let (is_required, description) = (field.presence == Presence::Always, Some(field.description));
    let plain = |kind: Type| -> RefOr<Schema> {
        // A field that is not required is left out rather than null.
        let kind = if is_required && field.nullable { SchemaType::from_iter([kind, Type::Null]) } else { kind.into() };
        ObjectBuilder::new().schema_type(kind).description(description).into()
    };
    let list = |items: RefOr<Schema>| ArrayBuilder::new().items(items).description(description).into();
    let schema = match field.kind {
        FieldKind::Text => plain(Type::String),
        FieldKind::Integer => plain(Type::Integer),
        FieldKind::Number => plain(Type::Number),
        FieldKind::Texts => list(String::schema()),
        FieldKind::Choices => list(Ref::from_schema_name(Choice::name()).into()),
    };
    let object = object.property(field.name, schema);
    if is_required { object.required(field.name) } else { object }
}
