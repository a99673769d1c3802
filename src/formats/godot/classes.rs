//! What Godot's node types mean for a level.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A plain `Node`, whose children do not move with its parent.
    Plain,
    /// A 2D node that does nothing but hold others.
    Holder,
    TileLayer,
    StaticBody,
    CollisionShape,
    CollisionPolygon,
    Marker,
    Other2D,
    /// A node that is not in the level's own plane, such as a `Control` or a parallax layer.
    Foreign,
}

impl Class {
    pub fn named(name: &str) -> Self {
        match name {
            "Node" => Self::Plain,
            "Node2D" | "YSort" => Self::Holder,
            "TileMap" | "TileMapLayer" => Self::TileLayer,
            "StaticBody2D" | "AnimatableBody2D" => Self::StaticBody,
            "CollisionShape2D" => Self::CollisionShape,
            "CollisionPolygon2D" => Self::CollisionPolygon,
            "Marker2D" | "Position2D" => Self::Marker,
            "Parallax2D" | "NavigationAgent2D" => Self::Foreign,
            "Sprite" | "AnimatedSprite" | "CanvasGroup" | "CanvasModulate" | "BackBufferCopy"
            | "TouchScreenButton" => Self::Other2D,
            _ if name.ends_with("2D") => Self::Other2D,
            _ => Self::Foreign,
        }
    }
}
