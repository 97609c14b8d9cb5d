//! Why a request was not served, and the status that says so.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::Error;
use crate::library::LibraryError;
use crate::search::SearchError;

pub(super) type Result<T, E = Failure> = std::result::Result<T, E>;

/// What every handler gives. With one type, the machinery for running them is compiled once.
pub(super) type Reply = Result<Response>;

/// Becomes plain text, as axum's own refusals do; the middleware turns both into JSON or a page.
#[derive(Debug)]
pub(super) struct Failure {
    pub status: StatusCode,
    pub message: String,
}

/// A failure as a program gets it.
#[derive(serde::Serialize, utoipa::ToSchema)]
#[schema(as = Error)]
pub(super) struct ErrorBody {
    /// The cause, and what to do.
    pub error: String,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::InvalidParameter { .. } | Error::NoSubtopics { .. } | Error::TooFewToSplit { .. } => {
                StatusCode::BAD_REQUEST
            }
            Error::UnknownTopic { .. } => StatusCode::NOT_FOUND,
            Error::NameTaken { .. } => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}

impl From<LibraryError> for Failure {
    fn from(error: LibraryError) -> Self {
        let status = match error {
            LibraryError::Engine(error) | LibraryError::Search(SearchError::Engine(error)) => return error.into(),
            LibraryError::UnknownDocument(_) | LibraryError::UnknownTopic { .. } => StatusCode::NOT_FOUND,
            LibraryError::Search(_) => StatusCode::UNPROCESSABLE_ENTITY,
            LibraryError::Busy | LibraryError::Changed | LibraryError::OtherModel | LibraryError::NoModel => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}
