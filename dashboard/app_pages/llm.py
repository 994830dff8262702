import streamlit as st

st.title("LLM")
