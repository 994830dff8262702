import streamlit as st

st.title("Language")
